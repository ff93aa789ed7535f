/**
 * Parquet: the selective reader that opens only the chunks, pages and rows that it is asked for.
 */
@NullMarked
package dev.skipstone.io.parquet;

import org.jspecify.annotations.NullMarked;
