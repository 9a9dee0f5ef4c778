package io.accio.engine.replica;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.store.Epoch;
import io.accio.engine.store.Store;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.TableReader;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Every replica of a store: one for each table that is wanted, with all the columns that are. */
public final class Replicas implements AutoCloseable {
  /** Sorting holds the writer, so it waits for a lull unless the disorder is great. */
  private static final Duration LULL = Duration.ofSeconds(10);

  private static final double SOME_DISORDER = 0.5;
  private static final double GREAT_DISORDER = 4;

  private final Store store;
  private final Sources sources;
  private final TableReader reader;
  private final Map<String, SourceReplicas> bySource = new ConcurrentHashMap<>();

  public Replicas(Store store, Sources sources, TableReader reader) {
    this.store = store;
    this.sources = sources;
    this.reader = reader;
  }

  /** The table as it is now, and not as it was cached. */
  public static Table describe(Source source, TableName name) {
    source.table(name.schema(), name.name()).ifPresent(source::forget);
    return source
        .table(name.schema(), name.name())
        .orElseThrow(
            () ->
                new AccioException(
                    ErrorCode.UNKNOWN_TABLE, "The table " + name + " no longer exists."));
  }

  /** Finds those that the store holds. */
  public void reopen(Epoch epoch) {
    epoch.ledger().positions().forEach(this::source);
    epoch
        .ledger()
        .definitions(ReplicaDefinition.class)
        .forEach((id, held) -> source(held.table().source(), null).reopen(epoch, id, held));
  }

  /** Resumes following, once it has been said what is wanted. */
  public void start() {
    bySource.values().forEach(SourceReplicas::start);
  }

  /** The replica of a table that is wanted. It may not have been loaded yet. */
  public Replica get(TableName table) {
    return source(table.source(), null).get(table);
  }

  /** Says which columns of which tables are needed, for later refreshes to act on. */
  public void want(Map<TableName, Set<String>> columns) {
    columns.keySet().forEach(table -> source(table.source(), null));
    bySource.forEach(
        (name, own) -> own.want(Maps.filterKeys(columns, table -> table.source().equals(name))));
  }

  /**
   * Makes these hold all that their sources have committed by now.
   *
   * @param tentative whether a failure of theirs is to leave no trace, as no view reads them yet
   */
  public void refresh(Collection<Replica> replicas, boolean tentative, Cancellation stop) {
    replicas.stream()
        .collect(groupingBy(replica -> replica.name().source(), toSet()))
        .forEach((name, own) -> source(name, null).refresh(own, tentative, stop));
  }

  /**
   * Has later refreshes read these columns of a table again, if they were left out for a value that
   * could not be read. It throws if there still is one.
   */
  public void readmit(TableName table, List<String> columns, Cancellation stop) {
    source(table.source(), null).readmit(table, columns, stop);
  }

  /** Drops those of these sources that are no longer wanted, and what was made there for them. */
  public void tidy(Set<String> names, Cancellation stop) {
    names.forEach(name -> source(name, null).tidy(stop));
  }

  /** Sorts those again in which many rows have been appended. */
  public void compact(Cancellation stop) {
    for (SourceReplicas source : bySource.values()) {
      for (Replica replica : source.all()) {
        boolean lull = store.nanosSinceChange() > LULL.toNanos();
        if (replica.disorder() > (lull ? SOME_DISORDER : GREAT_DISORDER)) {
          store.write(stop, replica::sort);
        }
      }
    }
  }

  /** A source that cannot be reached now keeps what a temporary store has made there. */
  @Override
  public void close() {
    for (SourceReplicas source : bySource.values()) {
      try {
        source.close();
      } catch (AccioException e) {
        System.getLogger(Replicas.class.getName()).log(System.Logger.Level.WARNING, e.getMessage());
      }
    }
  }

  private SourceReplicas source(String name, @Nullable String position) {
    return bySource.computeIfAbsent(
        name,
        key -> new SourceReplicas(store, reader, key, sources.find(key).orElse(null), position));
  }
}
