/** Runs each kind of parsed statement. {@code Statements} lists the handlers. */
@NullMarked
package dev.skipstone.sql.statement;

import org.jspecify.annotations.NullMarked;
