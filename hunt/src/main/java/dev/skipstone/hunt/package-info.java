/** The hunt command. */
@NullMarked
package dev.skipstone.hunt;

import org.jspecify.annotations.NullMarked;
