/** The column cache: what one scan decoded serves the next, and tells it what to skip. */
@NullMarked
package dev.skipstone.scan.cache;

import org.jspecify.annotations.NullMarked;
