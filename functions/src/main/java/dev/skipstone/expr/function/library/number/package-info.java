/** Operators and functions on numbers. */
@NullMarked
package dev.skipstone.expr.function.library.number;

import org.jspecify.annotations.NullMarked;
