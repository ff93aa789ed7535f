/** The driver's part: takes what Spark pushes down, plans once, and cuts the plan into pieces. */
@NullMarked
package dev.skipstone.spark.plan;

import org.jspecify.annotations.NullMarked;
