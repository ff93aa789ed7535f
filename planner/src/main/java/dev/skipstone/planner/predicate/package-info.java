/** Filters in the form that metadata can judge, and the one evaluator that judges them. */
@NullMarked
package dev.skipstone.planner.predicate;

import org.jspecify.annotations.NullMarked;
