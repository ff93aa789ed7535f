/** Iceberg tables for the benchmarks, whose metadata Iceberg's own library writes. */
@NullMarked
package dev.skipstone.bench.iceberg;

import org.jspecify.annotations.NullMarked;
