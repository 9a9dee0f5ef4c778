package io.accio.store.replica;

import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.parse.Name;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.store.Epoch;
import io.accio.store.Store;
import io.accio.target.LocalTables;
import io.accio.transfer.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The replicas that users have asked for. Its owner runs their statements one at a time. */
public final class DeclaredReplicas {
  private record Entry(long id, ReplicaDeclaration declaration) {}

  private final Store store;
  private final Sources sources;
  private final Replicas replicas;
  private final Map<TableName, Entry> entries = new ConcurrentHashMap<>();

  public DeclaredReplicas(Store store, Sources sources, Replicas replicas) {
    this.store = store;
    this.sources = sources;
    this.replicas = replicas;
  }

  public static AccioException noReplica(List<Name> table) {
    return new AccioException(
        ErrorCode.UNKNOWN_TABLE,
        ("There is no replica of %s. Those that there are show as declared in accio.replicas; any"
                + " other copy there is refreshed and dropped with its views.")
            .formatted(table.stream().map(Name::toString).collect(Collectors.joining("."))));
  }

  /** A copy costs its source a full read, and perhaps a slot in its log. */
  public static void requireReplicate(Rights user, String source) {
    if (!user.replicates(source)) {
      throw new AccioException(
              ErrorCode.NOT_ALLOWED,
              "Keeping a copy of a table of %1$s takes REPLICATE ON SOURCE %1$s.".formatted(source))
          .withSource(source)
          .withHint("Ask a superuser to grant it.");
    }
  }

  /** Finds those that the store holds. */
  public void reopen(Epoch epoch) {
    epoch
        .metadata()
        .definitions(ReplicaDeclaration.class)
        .forEach((id, declaration) -> entries.put(declaration.table(), new Entry(id, declaration)));
    announce(List.of());
  }

  /**
   * Returns once the replica holds all that its source had committed when this was called.
   *
   * @return what the user should know of it
   */
  public List<String> create(
      Statement.CreateReplica statement, Settings settings, Rights user, Cancellation stop) {
    FederatedCatalog catalog =
        new FederatedCatalog(sources, LocalTables.none(user)).forNamesIn(statement.text());
    Table named = stop.interruptibly(() -> catalog.table(statement.table()).table());
    requireReplicate(user, named.source());
    DescribedTable origin = stop.interruptibly(() -> describe(TableName.of(named)));
    ReplicaDeclaration declaration = ReplicaDeclaration.of(statement, settings, origin, sources);
    TableName table = declaration.table();
    if (entries.containsKey(table) && statement.ifNotExists()) {
      return List.of();
    } else if (entries.containsKey(table) && !statement.replace()) {
      throw new AccioException(
              ErrorCode.DUPLICATE_NAME, "There is already a replica of %s.".formatted(table))
          .withHint("Use CREATE OR REPLACE REPLICA to change it.");
    }
    return build(declaration, true, stop);
  }

  /** Returns once the replica, or the part that is named, is as new as this call. */
  public List<String> refresh(
      Statement.RefreshReplica statement, Settings settings, Rights user, Cancellation stop) {
    ReplicaDeclaration declaration =
        find(statement.table(), user).orElseThrow(() -> noReplica(statement.table())).declaration;
    TableName table = declaration.table();
    Statement.Clause where = statement.where();
    if (where != null && replicas.reload(table, where, settings, stop)) {
      return List.of();
    }
    Table now = stop.interruptibly(() -> describe(table)).table();
    return build(declaration.updatedTo(now), false, stop);
  }

  public void drop(Statement.DropReplica statement, Rights user, Cancellation stop) {
    List<Entry> doomed = new ArrayList<>();
    for (List<Name> table : statement.tables()) {
      Optional<Entry> entry = find(table, user);
      if (entry.isEmpty() && !statement.ifExists()) {
        throw noReplica(table);
      }
      entry.ifPresent(doomed::add);
    }
    store.write(
        stop,
        epoch -> {
          doomed.forEach(entry -> epoch.metadata().forget(entry.id));
          epoch.afterCommit(() -> entries.values().removeAll(doomed));
        });
    release(
        doomed.stream()
            .map(entry -> entry.declaration.table().source())
            .collect(Collectors.toSet()));
  }

  /** The declaration is stored last, so that a build which does not end leaves the old state. */
  private List<String> build(ReplicaDeclaration declaration, boolean isNew, Cancellation stop) {
    TableName table = declaration.table();
    Entry earlier = entries.get(table);
    Entry entry = new Entry(earlier == null ? store.newId() : earlier.id, declaration);
    try {
      announce(List.of(declaration));
      Replica replica = replicas.get(table);
      replicas.readmit(table, declaration.columns(), stop);
      replicas.refresh(List.of(replica), isNew, stop);
      // This throws the reason if the refresh has had to leave a column out.
      replicas.readmit(table, declaration.columns(), stop);
      store.write(
          stop,
          epoch -> {
            replica.compact(epoch);
            epoch.metadata().define(entry.id, declaration);
            epoch.afterCommit(() -> entries.put(table, entry));
          });
      return ReplicaStatus.notices(replica, isNew);
    } finally {
      release(Set.of(table.source()));
    }
  }

  private DescribedTable describe(TableName table) {
    Source source =
        sources
            .find(table.source())
            .orElseThrow(() -> TableInspector.notConfigured(table.source()));
    return DescribedTable.of(source, Replicas.describe(source, table));
  }

  /** Asks no source, so that a replica can be dropped after its table or its source has gone. */
  private Optional<Entry> find(List<Name> parts, Rights user) {
    List<Entry> found =
        entries.values().stream().filter(each -> each.declaration.table().isReadBy(user)).toList();
    found = parts.get(0).among(found, each -> each.declaration.table().source());
    found =
        parts.size() == 2
            ? found.stream().filter(each -> each.declaration.inDefaultSchema()).toList()
            : parts.get(1).among(found, each -> each.declaration.table().schema());
    found = parts.get(parts.size() - 1).among(found, each -> each.declaration.table().name());
    if (found.size() > 1) {
      throw new AccioException(
              ErrorCode.AMBIGUOUS_NAME,
              "Several replicas have that name, in some case of its letters.")
          .withHint("Put it in double quotes.");
    }
    found.forEach(each -> requireReplicate(user, each.declaration.table().source()));
    return found.stream().findFirst();
  }

  /** Lets go of what is no longer asked for, even if the statement has been cancelled. */
  private void release(Set<String> changed) {
    announce(List.of());
    store.threads().runUnlessStopped(stop -> replicas.tidy(changed, stop));
  }

  private void announce(List<ReplicaDeclaration> building) {
    replicas.declare(entries.values().stream().map(Entry::declaration).toList(), building);
  }
}
