/** What writers need of a table format: transactions that add and remove files, all or nothing. */
@NullMarked
package dev.skipstone.planner.commit;

import org.jspecify.annotations.NullMarked;
