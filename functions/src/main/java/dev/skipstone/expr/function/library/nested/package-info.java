/** Functions on lists, structs and maps. */
@NullMarked
package dev.skipstone.expr.function.library.nested;

import org.jspecify.annotations.NullMarked;
