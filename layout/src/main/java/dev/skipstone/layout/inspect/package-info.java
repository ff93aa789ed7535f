/** Tells how well a table's layout, statistics and indexes let queries skip. */
@NullMarked
package dev.skipstone.layout.inspect;

import org.jspecify.annotations.NullMarked;
