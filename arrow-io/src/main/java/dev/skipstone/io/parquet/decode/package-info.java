/**
 * Parquet's encodings: from the bytes of one page to primitive arrays. Nothing here knows of files.
 */
@NullMarked
package dev.skipstone.io.parquet.decode;

import org.jspecify.annotations.NullMarked;
