/** Rules out files, row groups and pages stage by stage, and counts what each stage removed. */
@NullMarked
package dev.skipstone.planner.prune;

import org.jspecify.annotations.NullMarked;
