/**
 * How values become index keys. Builds and lookups share this code, and stored segments depend on
 * it.
 */
@NullMarked
package dev.skipstone.planner.index.keys;

import org.jspecify.annotations.NullMarked;
