/** Aggregate functions, and the hash aggregation that runs them in parallel. */
@NullMarked
package dev.skipstone.scan.aggregate;

import org.jspecify.annotations.NullMarked;
