/** The declarations of the scalar functions, one class for each group. */
@NullMarked
package dev.skipstone.expr.function.library;

import org.jspecify.annotations.NullMarked;
