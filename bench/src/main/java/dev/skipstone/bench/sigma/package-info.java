/**
 * A whole set of Sigma rules over generated process events, beside the same rules as SQL in DuckDB.
 */
@NullMarked
package dev.skipstone.bench.sigma;

import org.jspecify.annotations.NullMarked;
