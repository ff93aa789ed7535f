/**
 * What a file says of itself: its footer, page indexes and bloom filters, parsed once and cached.
 */
@NullMarked
package dev.skipstone.io.parquet.metadata;

import org.jspecify.annotations.NullMarked;
