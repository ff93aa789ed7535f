/** Plain Parquet files, globs and Hive-partitioned directories as tables. */
@NullMarked
package dev.skipstone.planner.directory;

import org.jspecify.annotations.NullMarked;
