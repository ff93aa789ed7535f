/** Which events a log source is, and which column a field. */
@NullMarked
package dev.skipstone.sigma.mapping;

import org.jspecify.annotations.NullMarked;
