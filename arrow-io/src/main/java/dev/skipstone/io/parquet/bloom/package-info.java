/** Parquet's split-block bloom filter, for the reader and the writer. */
@NullMarked
package dev.skipstone.io.parquet.bloom;

import org.jspecify.annotations.NullMarked;
