/** What the Flight SQL server costs beside the embedding API. */
@NullMarked
package dev.skipstone.bench.flight;

import org.jspecify.annotations.NullMarked;
