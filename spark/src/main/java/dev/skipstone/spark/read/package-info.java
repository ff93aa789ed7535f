/** The executors' part: reads a piece of a plan as Spark's columnar batches. */
@NullMarked
package dev.skipstone.spark.read;

import org.jspecify.annotations.NullMarked;
