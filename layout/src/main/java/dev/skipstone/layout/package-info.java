/**
 * Writes tables: {@link dev.skipstone.layout.TableWriter} lands rows, and {@link
 * dev.skipstone.layout.TableOptimizer} rearranges them.
 */
@NullMarked
package dev.skipstone.layout;

import org.jspecify.annotations.NullMarked;
