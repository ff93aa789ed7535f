/** Typed, immutable, serialisable expressions, and the sets of values that filters reduce to. */
@NullMarked
package dev.skipstone.planner.expr;

import org.jspecify.annotations.NullMarked;
