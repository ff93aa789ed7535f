/** Shows a plan and its funnels of skipping, for people and as JSON. */
@NullMarked
package dev.skipstone.sql.explain;

import org.jspecify.annotations.NullMarked;
