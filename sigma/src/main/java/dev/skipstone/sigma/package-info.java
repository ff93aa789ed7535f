/** Sigma rules in SQL: the table functions, and the rule set that they run. */
@NullMarked
package dev.skipstone.sigma;

import org.jspecify.annotations.NullMarked;
