/** Catalogs that speak Apache Iceberg's REST protocol. */
@NullMarked
package dev.skipstone.catalog.rest;

import org.jspecify.annotations.NullMarked;
