/** Converts between the engine's vectors and Arrow's. Nothing here needs a JVM flag. */
@NullMarked
package dev.skipstone.io.arrow;

import org.jspecify.annotations.NullMarked;
