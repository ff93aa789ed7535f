/** Light encodings of a column's values, from which any rows can be read without the others. */
@NullMarked
package dev.skipstone.scan.block;

import org.jspecify.annotations.NullMarked;
