/** Turns SQL text into statements, with Calcite's parser. */
@NullMarked
package dev.skipstone.sql.parse;

import org.jspecify.annotations.NullMarked;
