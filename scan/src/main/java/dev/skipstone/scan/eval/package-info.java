/** Evaluates expressions a batch at a time. */
@NullMarked
package dev.skipstone.scan.eval;

import org.jspecify.annotations.NullMarked;
