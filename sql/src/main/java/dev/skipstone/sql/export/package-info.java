/** Writes rows as CSV, JSON lines and Arrow files, for COPY and the command line. */
@NullMarked
package dev.skipstone.sql.export;

import org.jspecify.annotations.NullMarked;
