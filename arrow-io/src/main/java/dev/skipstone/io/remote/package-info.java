/**
 * What all object stores share: retries, merged and parallel ranged reads, safe conditional writes.
 */
@NullMarked
package dev.skipstone.io.remote;

import org.jspecify.annotations.NullMarked;
