/** The seam for services that know tables by name. */
@NullMarked
package dev.skipstone.planner.catalog;

import org.jspecify.annotations.NullMarked;
