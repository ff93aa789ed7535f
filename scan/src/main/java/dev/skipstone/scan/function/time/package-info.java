/** The calendar arithmetic, zones and formats behind the date and time functions. */
@NullMarked
package dev.skipstone.scan.function.time;

import org.jspecify.annotations.NullMarked;
