/** Builds, refreshes, lists and drops a table's skipping indexes. */
@NullMarked
package dev.skipstone.layout.index;

import org.jspecify.annotations.NullMarked;
