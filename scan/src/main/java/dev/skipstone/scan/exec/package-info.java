/** Turns a plan into operators and runs them on the shared worker pool. */
@NullMarked
package dev.skipstone.scan.exec;

import org.jspecify.annotations.NullMarked;
