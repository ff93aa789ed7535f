/** Turns rules into the expressions and plans that SQL has, and those back into SQL. */
@NullMarked
package dev.skipstone.sigma.compile;

import org.jspecify.annotations.NullMarked;
