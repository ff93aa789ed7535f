/** Functions on strings and bytes. */
@NullMarked
package dev.skipstone.expr.function.library.text;

import org.jspecify.annotations.NullMarked;
