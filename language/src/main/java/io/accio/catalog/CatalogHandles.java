package io.accio.catalog;

import com.google.common.collect.MapMaker;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Lets a builtin, which takes only texts, reach its statement's {@link CatalogLookup}. An entry
 * goes with its lookup.
 */
final class CatalogHandles {
  private static final AtomicLong COUNT = new AtomicLong();
  private static final Map<CatalogLookup, String> HANDLES = new MapMaker().weakKeys().makeMap();
  private static final Map<String, CatalogLookup> LOOKUPS = new MapMaker().weakValues().makeMap();

  private CatalogHandles() {}

  static String of(CatalogLookup lookup) {
    String handle = HANDLES.computeIfAbsent(lookup, key -> "catalog " + COUNT.incrementAndGet());
    LOOKUPS.put(handle, lookup);
    return handle;
  }

  static CatalogLookup lookup(String handle) {
    CatalogLookup lookup = LOOKUPS.get(handle);
    if (lookup == null) {
      throw new AccioException(
              ErrorCode.STALE_PLAN, "A plan that reads the catalog cannot be run a second time.")
          .withHint("Run its query again.");
    }
    return lookup;
  }
}
