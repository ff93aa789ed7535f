/** Window functions: rankings, offsets and aggregates over frames. */
@NullMarked
package dev.skipstone.scan.window;

import org.jspecify.annotations.NullMarked;
