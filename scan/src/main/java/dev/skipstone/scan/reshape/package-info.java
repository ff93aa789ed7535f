/** Operators that repeat or concatenate rows: UNION ALL, UNNEST and grouping sets. */
@NullMarked
package dev.skipstone.scan.reshape;

import org.jspecify.annotations.NullMarked;
