/** The run from which the launcher makes its archive of classes. */
@NullMarked
package dev.skipstone.cli.training;

import org.jspecify.annotations.NullMarked;
