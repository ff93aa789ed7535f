/** What the formats of plain files share. Those have no statistics, and are read whole. */
@NullMarked
package dev.skipstone.io.format;

import org.jspecify.annotations.NullMarked;
