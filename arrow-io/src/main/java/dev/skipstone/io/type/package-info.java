/** The SQL types, and the Java values that stand for them. */
@NullMarked
package dev.skipstone.io.type;

import org.jspecify.annotations.NullMarked;
