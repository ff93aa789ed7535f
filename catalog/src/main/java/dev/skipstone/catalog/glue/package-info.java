/** The AWS Glue Data Catalog. */
@NullMarked
package dev.skipstone.catalog.glue;

import org.jspecify.annotations.NullMarked;
