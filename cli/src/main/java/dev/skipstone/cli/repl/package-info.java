/** The interactive shell: editing, history, highlighting and completion, on JLine. */
@NullMarked
package dev.skipstone.cli.repl;

import org.jspecify.annotations.NullMarked;
