/** The embedding API. Start at {@link dev.skipstone.Skipstone}. */
@NullMarked
package dev.skipstone;

import org.jspecify.annotations.NullMarked;
