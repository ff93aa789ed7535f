/**
 * Writes Parquet files that are cheap to read selectively: small pages, page indexes and blooms.
 */
@NullMarked
package dev.skipstone.io.parquet.write;

import org.jspecify.annotations.NullMarked;
