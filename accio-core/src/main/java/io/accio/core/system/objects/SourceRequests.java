package io.accio.core.system.objects;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.Source;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One statement's requests for the sources' catalogs. A source that fails is asked no more, and is
 * left out with one warning.
 */
final class SourceRequests {
  /** How long a listing of several sources waits for a server that says nothing. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** Of more tables than this, a statement reads their whole schemas. */
  static final int FEW_TABLES = 8;

  /**
   * A source's schemas.
   *
   * @param byDefault null if it has no default one
   */
  record Schemas(List<String> names, @Nullable String byDefault) {}

  private final CatalogCache cache;
  private final CatalogViewer viewer;
  private final Map<Source, Schemas> reached = new HashMap<>();
  private final Map<Source, AccioException> failures = new HashMap<>();
  private int singleTables;

  SourceRequests(CatalogCache cache, CatalogViewer viewer) {
    this.cache = cache;
    this.viewer = viewer;
  }

  /** Fails if the source does. */
  Schemas schemas(Source source) {
    AccioException failure = failures.get(source);
    if (failure != null) {
      throw failure;
    }
    return reached.computeIfAbsent(source, key -> viewer.interruptibly(() -> schemasOf(source)));
  }

  /** Those of the sources that answer. They are all asked at once. */
  Map<Source, Schemas> schemas(List<Source> sources) {
    Map<Source, Future<Schemas>> asked = new LinkedHashMap<>();
    for (Source source : sources) {
      if (reached.containsKey(source) || failures.containsKey(source)) {
        continue;
      }
      Future<?> overdue = cache.of(source).overdue;
      if (overdue != null && !overdue.isDone()) {
        leaveOut(source, silence(source));
      } else {
        FutureTask<Schemas> request = new FutureTask<>(() -> schemasOf(source));
        asked.put(source, request);
        // This thread's transaction may have the only connection that there is.
        if (source.isBusy()) {
          viewer.interruptibly(
              () -> {
                request.run();
                return request;
              });
        } else {
          cache.threads().execute(request);
        }
      }
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    asked.forEach(
        (source, request) ->
            ask(source, () -> await(source, request, deadline))
                .ifPresent(schemas -> reached.put(source, schemas)));
    return Maps.toMap(
        sources.stream().filter(reached::containsKey).toList(),
        source -> requireNonNull(reached.get(source)));
  }

  /** Empty if the source fails. */
  <T> Optional<T> ask(Source source, Supplier<T> request) {
    if (failures.containsKey(source)) {
      return Optional.empty();
    }
    try {
      return Optional.of(viewer.interruptibly(request));
    } catch (AccioException e) {
      // This throws if the statement has been cancelled, for whatever reason.
      viewer.interruptibly(() -> e);
      leaveOut(source, e);
      return Optional.empty();
    }
  }

  /** Likewise, but a failure may be only that of one view or file, and then the source stays. */
  <T> Optional<T> askAbout(Source source, String table, Supplier<T> request) {
    return ask(
            source,
            () -> {
              try {
                return Optional.of(request.get());
              } catch (AccioException e) {
                requireOutage(e);
                // This fails in its turn if it is the whole source that has broken.
                source.schemas();
                viewer.warn(
                    "The listing leaves out the columns of " + table + ". " + e.getMessage());
                return Optional.<T>empty();
              }
            })
        .flatMap(answer -> answer);
  }

  /** Whether one more table may be read alone, and so afresh. */
  boolean takeSingleTable() {
    return singleTables++ < FEW_TABLES;
  }

  /** Spares the first few of many tables a request each. */
  void expectTables(int count) {
    if (count > FEW_TABLES) {
      singleTables = FEW_TABLES;
    }
  }

  /** Null if its URL names no database. */
  static @Nullable String defaultSchema(Source source) {
    try {
      return source.defaultSchema();
    } catch (AccioException e) {
      if (e.code() != ErrorCode.UNKNOWN_TABLE) {
        throw e;
      }
      return null;
    }
  }

  private static Schemas schemasOf(Source source) {
    return new Schemas(source.schemas(), defaultSchema(source));
  }

  /** A source that is only busy, or whose process is starting, is not down. */
  private Schemas await(Source source, Future<Schemas> request, long deadline) {
    try {
      try {
        return request.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (TimeoutException e) {
        if (source.isBusy() || source.dialect().embedded(source.config())) {
          return request.get();
        }
        cache.of(source).overdue = request;
        throw silence(source);
      }
    } catch (InterruptedException e) {
      throw CatalogCache.interrupted();
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  private void leaveOut(Source source, AccioException failure) {
    requireOutage(failure);
    failures.put(source, failure);
    viewer.warn("The listing leaves out source " + source.name() + ". " + failure.getMessage());
  }

  private static void requireOutage(AccioException failure) {
    if (failure.code() == ErrorCode.CANCELLED || failure.code() == ErrorCode.OUT_OF_RESOURCES) {
      throw failure;
    }
  }

  private static AccioException silence(Source source) {
    return new AccioException(
            ErrorCode.SOURCE_FAILED,
            "Source %s has not answered in %s seconds."
                .formatted(source.name(), PATIENCE.toSeconds()))
        .withSource(source.name());
  }
}
