/**
 * Turns streams of batches into data files of the right size, in parallel and in bounded memory.
 */
@NullMarked
package dev.skipstone.layout.files;

import org.jspecify.annotations.NullMarked;
