package io.accio.source.detail;

import io.accio.catalog.Catalog;

/** A catalog that has a better way to read its tables' details than one table at a time. */
public interface DetailedCatalog extends Catalog {
  DetailReader detailReader();
}
