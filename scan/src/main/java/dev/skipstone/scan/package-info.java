/** Reads a table with a filter and a list of columns, without SQL. */
@NullMarked
package dev.skipstone.scan;

import org.jspecify.annotations.NullMarked;
