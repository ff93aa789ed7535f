/** The table functions that read CSV, JSON, ORC and Arrow files. */
@NullMarked
package dev.skipstone.scan.files;

import org.jspecify.annotations.NullMarked;
