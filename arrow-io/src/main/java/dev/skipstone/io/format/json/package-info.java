/** JSON Lines and JSON arrays, on Jackson's streaming parser. */
@NullMarked
package dev.skipstone.io.format.json;

import org.jspecify.annotations.NullMarked;
