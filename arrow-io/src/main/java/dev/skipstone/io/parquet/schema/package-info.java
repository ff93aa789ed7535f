/**
 * What a file's columns mean: the schema tree, logical types, and conversion to a table's types.
 */
@NullMarked
package dev.skipstone.io.parquet.schema;

import org.jspecify.annotations.NullMarked;
