/** Keeps a table of alerts current, with each match in it once. */
@NullMarked
package dev.skipstone.hunt.alert;

import org.jspecify.annotations.NullMarked;
