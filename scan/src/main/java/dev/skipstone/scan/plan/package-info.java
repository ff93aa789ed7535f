/** Relational plans, and the rewrites that make them cheap to run. */
@NullMarked
package dev.skipstone.scan.plan;

import org.jspecify.annotations.NullMarked;
