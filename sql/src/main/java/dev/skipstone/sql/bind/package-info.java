/** Resolves a parsed query's names and types, and gives its plan. */
@NullMarked
package dev.skipstone.sql.bind;

import org.jspecify.annotations.NullMarked;
