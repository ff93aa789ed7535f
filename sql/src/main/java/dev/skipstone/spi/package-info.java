/** Where optional modules attach to the command line. */
@NullMarked
package dev.skipstone.spi;

import org.jspecify.annotations.NullMarked;
