/**
 * Files, wherever they are. A path is plain text, never URL-encoded: {@code /data/t} or {@code
 * s3://bucket/t}.
 */
@NullMarked
package dev.skipstone.io.storage;

import org.jspecify.annotations.NullMarked;
