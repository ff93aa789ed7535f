/** The segment file: sorted keys with the granules that hold each, in checksummed blocks. */
@NullMarked
package dev.skipstone.planner.index.segment;

import org.jspecify.annotations.NullMarked;
