/** The hunt command, and its stop in the demo. */
@NullMarked
package dev.skipstone.sigma.hunt;

import org.jspecify.annotations.NullMarked;
