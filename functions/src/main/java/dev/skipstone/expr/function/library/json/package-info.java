/** Functions on JSON text. */
@NullMarked
package dev.skipstone.expr.function.library.json;

import org.jspecify.annotations.NullMarked;
