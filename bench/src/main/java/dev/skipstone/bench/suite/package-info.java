/** The core benchmarks. Each checks its answers before it is timed. */
@NullMarked
package dev.skipstone.bench.suite;

import org.jspecify.annotations.NullMarked;
