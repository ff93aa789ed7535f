/** Feeds of indicators, and the table function that sweeps tables for them. */
@NullMarked
package dev.skipstone.hunt.indicator;

import org.jspecify.annotations.NullMarked;
