/** The {@code demo} command: a sample table, and a tour of the skipping stages. */
@NullMarked
package dev.skipstone.cli.demo;

import org.jspecify.annotations.NullMarked;
