/** Files without statistics, which are read whole: CSV, JSON, ORC and Arrow. */
@NullMarked
package dev.skipstone.io.format;

import org.jspecify.annotations.NullMarked;
