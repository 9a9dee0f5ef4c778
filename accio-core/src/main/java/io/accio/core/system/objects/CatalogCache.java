package io.accio.core.system.objects;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Striped;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.Source;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.TableDetails;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog keeps from one statement to the next, for all users alike. Whatever is taken
 * from it has yet to be filtered by the user's rights. Safe to share between threads.
 */
public final class CatalogCache {
  private static final Duration LIFETIME = Duration.ofMinutes(1);
  private static final int MOST_COLUMNS = 1_000_000;

  private final OidRegistry oids;
  private final Executor threads;
  private final CatalogFunctionList functions;
  private final Cache<Source, OfSource> sources = Caffeine.newBuilder().weakKeys().build();

  /** The part for one source, which goes when a reload replaces that. */
  static final class OfSource {
    final DetailReader reader;

    /** The schemas whose tables have been given their oids, in the order of their names. */
    final Set<String> numbered = ConcurrentHashMap.newKeySet();

    /** A request that a statement has stopped waiting for. */
    volatile @Nullable Future<?> overdue;

    private final Striped<Lock> loading = Striped.lock(8);
    private final Cache<String, Map<String, TableDetails>> schemas =
        Caffeine.newBuilder()
            .expireAfterWrite(LIFETIME)
            .maximumWeight(MOST_COLUMNS)
            .<String, Map<String, TableDetails>>weigher(
                (name, tables) ->
                    1 + tables.values().stream().mapToInt(each -> each.columns().size()).sum())
            .build();

    private OfSource(Source source) {
      this.reader = DetailReader.of(source.catalog());
    }

    /**
     * A schema's tables as they were at most a minute ago. Only one thread reads them at a time.
     */
    Map<String, TableDetails> whole(Source source, String schema) {
      Lock lock = loading.get(schema);
      try {
        lock.lockInterruptibly();
      } catch (InterruptedException e) {
        throw interrupted();
      }
      try {
        Map<String, TableDetails> tables = schemas.getIfPresent(schema);
        if (tables == null) {
          List<TableDetails> all =
              source.query(connection -> reader.tables(connection, schema, null));
          tables = Maps.uniqueIndex(all, TableDetails::name);
          schemas.put(schema, tables);
        }
        return tables;
      } finally {
        lock.unlock();
      }
    }

    /** Keeps a later look at the whole schema from showing an older table than this. */
    void noteCurrent(String schema, TableDetails table) {
      Map<String, TableDetails> tables = schemas.getIfPresent(schema);
      TableDetails known = tables == null ? null : tables.get(table.name());
      if (known != null && !known.columns().equals(table.columns())) {
        forget(schema);
      }
    }

    void forget(String schema) {
      schemas.invalidate(schema);
    }
  }

  /**
   * Takes a place for the few oids that cannot be told from names alone, and threads on which to
   * wait for sources.
   */
  public CatalogCache(@Nullable Path oidFile, Executor threads) {
    this.oids = new OidRegistry(oidFile);
    this.threads = threads;
    this.functions = new CatalogFunctionList(oids);
  }

  static AccioException interrupted() {
    Thread.currentThread().interrupt();
    return new AccioException(
        ErrorCode.CANCELLED, "The query was cancelled while it waited for a source's catalog.");
  }

  OidRegistry oids() {
    return oids;
  }

  CatalogFunctionList functions() {
    return functions;
  }

  Executor threads() {
    return threads;
  }

  OfSource of(Source source) {
    return sources.get(source, OfSource::new);
  }
}
