/** The process-wide worker pool, and the ways to spread a statement's work over it. */
@NullMarked
package dev.skipstone.scan.pool;

import org.jspecify.annotations.NullMarked;
