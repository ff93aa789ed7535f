/** CSV as programs and spreadsheets write it, on FastCSV. */
@NullMarked
package dev.skipstone.io.format.csv;

import org.jspecify.annotations.NullMarked;
