/** Arrow and ORC files, which like text are read from start to end, with nothing skipped. */
@NullMarked
package dev.skipstone.text.arrow;

import org.jspecify.annotations.NullMarked;
