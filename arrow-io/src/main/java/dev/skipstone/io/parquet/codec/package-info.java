/**
 * Page compression in both directions. A codec's library is loaded by the first page that needs it.
 */
@NullMarked
package dev.skipstone.io.parquet.codec;

import org.jspecify.annotations.NullMarked;
