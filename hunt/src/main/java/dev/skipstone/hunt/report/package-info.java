/** A hunt as one HTML page. */
@NullMarked
package dev.skipstone.hunt.report;

import org.jspecify.annotations.NullMarked;
