/** Shows rows and messages. Nothing that a table holds can steer the terminal. */
@NullMarked
package dev.skipstone.cli.output;

import org.jspecify.annotations.NullMarked;
