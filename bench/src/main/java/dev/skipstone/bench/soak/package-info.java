/**
 * A long run of many threads over a table that another process changes, watched for wrong answers
 * and leaks.
 */
@NullMarked
package dev.skipstone.bench.soak;

import org.jspecify.annotations.NullMarked;
