/** The files of {@code cache_directory}: private, checksummed, bounded and shared by processes. */
@NullMarked
package dev.skipstone.io.disk;

import org.jspecify.annotations.NullMarked;
