/** The JDBC driver, for {@code jdbc:skipstone:}. It is a thin layer over the embedding API. */
@NullMarked
package dev.skipstone.jdbc;

import org.jspecify.annotations.NullMarked;
