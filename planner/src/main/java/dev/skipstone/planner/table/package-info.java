/**
 * What the planner needs of a table, whatever its format: a snapshot, its files and their
 * statistics.
 */
@NullMarked
package dev.skipstone.planner.table;

import org.jspecify.annotations.NullMarked;
