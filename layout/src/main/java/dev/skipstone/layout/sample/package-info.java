/** A generated table of security events, for the demo, tests and benchmarks. */
@NullMarked
package dev.skipstone.layout.sample;

import org.jspecify.annotations.NullMarked;
