/**
 * What the catalogs that speak JSON over HTTP share: requests, tokens, paging and vended
 * credentials.
 */
@NullMarked
package dev.skipstone.catalog.http;

import org.jspecify.annotations.NullMarked;
