/** A Flight SQL server on the embedding API, and the command that starts it. */
@NullMarked
package dev.skipstone.flight;

import org.jspecify.annotations.NullMarked;
