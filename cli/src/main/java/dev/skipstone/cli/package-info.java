/** The command line: its arguments, scripts, and the console that statements run in. */
@NullMarked
package dev.skipstone.cli;

import org.jspecify.annotations.NullMarked;
