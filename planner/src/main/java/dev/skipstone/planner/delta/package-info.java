/**
 * Delta tables. Delta Kernel, which only this package names, runs on an engine over our storage and
 * picks the log files of a version; their actions stream into the columnar file index.
 */
@NullMarked
package dev.skipstone.planner.delta;

import org.jspecify.annotations.NullMarked;
