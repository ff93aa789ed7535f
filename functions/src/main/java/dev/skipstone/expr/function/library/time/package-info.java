/** Functions on dates, times and intervals. */
@NullMarked
package dev.skipstone.expr.function.library.time;

import org.jspecify.annotations.NullMarked;
