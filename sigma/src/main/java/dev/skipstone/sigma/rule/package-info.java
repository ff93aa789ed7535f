/** Sigma's documents as they are written, before any table is known. */
@NullMarked
package dev.skipstone.sigma.rule;

import org.jspecify.annotations.NullMarked;
