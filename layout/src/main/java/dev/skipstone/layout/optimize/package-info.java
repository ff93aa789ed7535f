/** Decides which files to rewrite, and the order of their rows. */
@NullMarked
package dev.skipstone.layout.optimize;

import org.jspecify.annotations.NullMarked;
