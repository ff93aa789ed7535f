/** Unity Catalog, the open-source server or Databricks'. */
@NullMarked
package dev.skipstone.catalog.unity;

import org.jspecify.annotations.NullMarked;
