/** A Spark data source: Skipstone plans and reads, and Spark distributes. */
@NullMarked
package dev.skipstone.spark;

import org.jspecify.annotations.NullMarked;
