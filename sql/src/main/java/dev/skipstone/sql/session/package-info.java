/** What outlives a statement: a connection's settings and names, and its running statements. */
@NullMarked
package dev.skipstone.sql.session;

import org.jspecify.annotations.NullMarked;
