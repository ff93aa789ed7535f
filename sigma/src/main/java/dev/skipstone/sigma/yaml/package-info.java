/** YAML as a tree of text in which every node knows its file and line. */
@NullMarked
package dev.skipstone.sigma.yaml;

import org.jspecify.annotations.NullMarked;
