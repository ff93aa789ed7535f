/**
 * Benchmarks that run Skipstone beside other engines, on the same files, and check their answers.
 */
@NullMarked
package dev.skipstone.bench;

import org.jspecify.annotations.NullMarked;
