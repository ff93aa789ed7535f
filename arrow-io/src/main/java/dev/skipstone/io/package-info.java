/** What every module shares: the error type and the context that a statement runs in. */
@NullMarked
package dev.skipstone.io;

import org.jspecify.annotations.NullMarked;
