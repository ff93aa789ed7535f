/** Jazzer targets for the parsers of this project, with seeds that they make themselves. */
@NullMarked
package dev.skipstone.bench.fuzz;

import org.jspecify.annotations.NullMarked;
