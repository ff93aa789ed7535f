/** What a search of all fields means, shared by its functions and its index. */
@NullMarked
package dev.skipstone.expr.function.search;

import org.jspecify.annotations.NullMarked;
