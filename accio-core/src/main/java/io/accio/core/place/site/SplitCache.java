package io.accio.core.place.site;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.accio.catalog.Table;
import io.accio.partition.Split;
import io.accio.source.Source;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** Remembers how tables were divided. An old split is still right, if no longer even. */
final class SplitCache {
  private record Request(Source source, Table table, int parts, boolean byKey) {}

  private final Cache<Request, Split> known =
      Caffeine.newBuilder().maximumSize(1000).expireAfterWrite(Duration.ofMinutes(1)).build();

  /** Asks outside the cache's lock, where waiting for a connection can be interrupted. */
  Optional<Split> get(
      Source source, Table table, int parts, boolean byKey, Supplier<Optional<Split>> ask) {
    Request request = new Request(source, table, parts, byKey);
    Split remembered = known.getIfPresent(request);
    if (remembered != null) {
      return Optional.of(remembered);
    }
    Optional<Split> split = ask.get();
    split.ifPresent(found -> known.put(request, found));
    return split;
  }
}
