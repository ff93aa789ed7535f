/** The 22 queries derived from TPC-H, on Delta tables, beside DuckDB. */
@NullMarked
package dev.skipstone.bench.tpch;

import org.jspecify.annotations.NullMarked;
