/**
 * Reads chosen rows of a column: finds their pages, decodes the leaves, and assembles nested
 * values.
 */
@NullMarked
package dev.skipstone.io.parquet.column;

import org.jspecify.annotations.NullMarked;
