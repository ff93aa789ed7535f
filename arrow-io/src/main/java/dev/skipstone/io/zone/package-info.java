/** What metadata says of zones (files, row groups, pages), and which rows remain to be read. */
@NullMarked
package dev.skipstone.io.zone;

import org.jspecify.annotations.NullMarked;
