/** Skipping indexes as the planner reads them. They only ever prove absence. */
@NullMarked
package dev.skipstone.planner.index;

import org.jspecify.annotations.NullMarked;
