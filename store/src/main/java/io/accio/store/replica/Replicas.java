package io.accio.store.replica;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.store.Epoch;
import io.accio.store.NamedColumn;
import io.accio.store.Store;
import io.accio.store.StoreMetadata;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.Position;
import io.accio.transfer.feed.TableReader;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every replica of a store: one for each table that is wanted, with all the columns that are. */
public final class Replicas implements AutoCloseable {
  /** For how long nothing must have changed before the writer has time to spare. */
  private static final Duration LULL = Duration.ofSeconds(10);

  private final Store store;
  private final Sources sources;
  private final TableReader reader;
  private final TableDescriptions descriptions;
  private final Map<String, SourceReplicas> bySource = new ConcurrentHashMap<>();

  public Replicas(Store store, Sources sources, TableReader reader) {
    this.store = store;
    this.sources = sources;
    this.reader = reader;
    this.descriptions = new TableDescriptions(sources);
  }

  /**
   * The table as it is now, and not as it was cached. It lacks a computed column whose inputs or
   * routines have changed, so that the views which read that are compiled again.
   */
  public static Table describe(Source source, TableName name) {
    source.table(name.schema(), name.name()).ifPresent(source::forget);
    Table table =
        source
            .table(name.schema(), name.name())
            .orElseThrow(
                () ->
                    new AccioException(
                        ErrorCode.UNKNOWN_TABLE, "The table " + name + " no longer exists."));
    return table.withComputed(
        name.computed().stream()
            .filter(column -> source.stillComputes(table, requireNonNull(column.computation())))
            .toList());
  }

  /** Finds those that the store holds. */
  public void reopen(Epoch epoch) {
    epoch.metadata().positions().forEach(this::source);
    epoch
        .metadata()
        .definitions(ReplicaDefinition.class)
        .forEach((id, held) -> source(held.table().source(), null).reopen(epoch, id, held));
  }

  /** The columns that the store has noted for each table, whether or not they are copied. */
  public static Map<TableName, List<NamedColumn>> storedColumns(Epoch epoch) {
    Map<TableName, List<NamedColumn>> columns = new HashMap<>();
    for (ReplicaDefinition held : epoch.metadata().definitions(ReplicaDefinition.class).values()) {
      DescribedTable origin = held.origin();
      columns.put(
          held.table(), origin == null ? held.columns() : NamedColumn.of(origin.table().columns()));
    }
    return columns;
  }

  /** Resumes following, once it has been said what is wanted. */
  public void start() {
    bySource.values().forEach(SourceReplicas::start);
  }

  /** Goes over to other sources, which the given step adopts. */
  public void relink(Sources next, Runnable adopt) {
    Runnable whole = adopt;
    for (String name : sources.differences(next)) {
      SourceReplicas own = source(name, null);
      Runnable rest = whole;
      whole = () -> own.relink(next, rest);
    }
    whole.run();
  }

  /** The replica of a table that is wanted. It may not have been loaded yet. */
  public Replica get(TableName table) {
    return source(table.source(), null).get(table);
  }

  public Optional<Replica> find(TableName table) {
    return Optional.ofNullable(bySource.get(table.source())).flatMap(own -> own.find(table));
  }

  public List<Replica> all() {
    return bySource.values().stream().flatMap(own -> own.all().stream()).toList();
  }

  /** The end of a source's log, if its followed replicas have reached it or do within a moment. */
  public Optional<Position> catchUpSoon(String source, Cancellation stop) {
    return source(source, null).catchUpSoon(stop);
  }

  public TableDescriptions descriptions() {
    return descriptions;
  }

  /** Says which replicas users have asked for, for later refreshes to act on. */
  void declare(List<ReplicaDeclaration> stored, List<ReplicaDeclaration> building) {
    Stream.concat(stored.stream(), building.stream())
        .forEach(each -> source(each.table().source(), null));
    bySource.values().forEach(own -> own.declare(stored, building));
  }

  /** Reads anew the rows that meet a condition, and tells whether that was called for. */
  boolean reload(TableName table, Statement.Clause where, Settings settings, Cancellation stop) {
    return source(table.source(), null).reload(get(table), where, settings, stop);
  }

  /** Says which columns of which tables views need, for later refreshes to act on. */
  public void want(List<ViewRequirement> needs) {
    needs.forEach(need -> source(need.table().source(), null));
    bySource.forEach(
        (name, own) ->
            own.want(needs.stream().filter(need -> need.table().source().equals(name)).toList()));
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

  /** Tidies the segments of those in which many rows have changed. */
  public void compact(Cancellation stop) {
    for (Replica replica : all()) {
      if (replica.needsCompacting(store.nanosSinceChange() > LULL.toNanos())) {
        store.write(stop, replica::compact);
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
        EventLog.warn("A replication slot or publication may have been left in a source", e);
      }
    }
  }

  private SourceReplicas source(String name, StoreMetadata.@Nullable LogPosition position) {
    return bySource.computeIfAbsent(
        name, key -> new SourceReplicas(store, sources, reader, key, position));
  }
}
