/**
 * Scans a table: prunes files, row groups and pages, then decodes filter columns before the rest.
 */
@NullMarked
package dev.skipstone.scan.table;

import org.jspecify.annotations.NullMarked;
