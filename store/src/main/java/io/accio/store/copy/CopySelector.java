package io.accio.store.copy;

import io.accio.algebra.Rel;
import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.core.LocalCopies;
import io.accio.core.Optimization;
import io.accio.core.RewriteOptions;
import io.accio.core.bind.BoundQuery;
import io.accio.core.match.IndexLookups;
import io.accio.core.match.ViewMatcher;
import io.accio.store.replica.Replica;
import io.accio.store.replica.ReplicaVersion;
import io.accio.store.replica.Replicas;
import io.accio.store.replica.TableName;
import io.accio.store.view.View;
import io.accio.target.LocalTable;
import io.accio.transfer.Cancellation;
import io.accio.types.Zone;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the replicas and views that one planning of a query reads. It starts with all that fit,
 * and then drops those that are too old, or that would be mixed with a newer state of their source.
 */
public final class CopySelector implements LocalCopies {
  private final Replicas replicas;
  private final List<View> views;
  private final RewriteOptions options;
  private final Freshness freshness;
  private final Zone zone;

  private final Map<Table, Optional<ReplicaVersion>> copies = new HashMap<>();

  /** The tables that are read live in spite of a copy, and why. */
  private final Map<Table, String> refused = new LinkedHashMap<>();

  private List<View.Candidate> usedViews = List.of();
  private ReplicaScans scans = new ReplicaScans(table -> Optional.empty());
  private List<Table> tables = List.of();

  public CopySelector(
      Replicas replicas,
      List<View> views,
      RewriteOptions options,
      Duration maxStaleness,
      Zone zone,
      Cancellation stop) {
    this.zone = zone;
    this.replicas = replicas;
    this.views = options.allows(Optimization.VIEW_MATCHING) ? views : List.of();
    this.options = options;
    this.freshness = new Freshness(replicas, maxStaleness, stop);
  }

  /** A table's description, if its copy is new enough for the query to do without its source. */
  public Optional<Table> recall(
      String source, @Nullable String schema, Predicate<String> name, Rights user) {
    if (!freshness.allowsStale()) {
      return Optional.empty();
    }
    List<Table> found =
        replicas.all().stream()
            .filter(
                replica ->
                    replica.name().source().equals(source) && name.test(replica.name().name()))
            .filter(replica -> replica.isIn(schema) && replica.name().computed().isEmpty())
            .filter(replica -> replica.name().isReadBy(user))
            .flatMap(replica -> freshness.recall(replica).stream())
            .toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  @Override
  public boolean mayServe(BoundQuery query) {
    return (options.allows(Optimization.REPLICAS) || !views.isEmpty())
        && query.tables().stream().anyMatch(table -> copy(table).isPresent());
  }

  @Override
  public Optional<BoundQuery> substitute(BoundQuery query, IndexLookups lookups) {
    tables = query.tables();
    tables.stream()
        .filter(
            table -> copy(table).isPresent() && replicas.descriptions().differsInZone(table, zone))
        .forEach(
            table -> refused.put(table, "it depends on the time zone, and its copy is in UTC"));
    Rel.sourceRoutines(query.operators())
        .forEach(routine -> refuseAll(routine.source(), "only its source knows the " + routine));
    if (!freshness.allowsStale()) {
      // Lookups by key need no look at the segments.
      refuseLookups(lookups);
    }
    List<View.Candidate> candidates =
        views.stream().flatMap(view -> view.asCandidate().stream()).toList();
    while (true) {
      int before = refused.size();
      BoundQuery result = overCopies(query, candidates);
      Set<Table> copied = copied();
      if (!freshness.allowsStale()) {
        refuseLookups(lookups);
        refuseMixtures(copied, result.tables());
      }
      if (refused.size() == before) {
        copied.forEach(this::refuseIfOld);
      }
      if (refused.size() == before) {
        return Optional.of(result).filter(unused -> !copied.isEmpty());
      }
    }
  }

  public boolean usesAny() {
    return !copied().isEmpty();
  }

  /** Whether all that was chosen has stayed right from then until now. */
  public boolean stillHold() {
    return usedViews.stream().allMatch(View.Candidate::stillHolds)
        && Stream.concat(copied().stream(), usedViews.stream().flatMap(this::lookedUp))
            .allMatch(table -> copy(table).orElseThrow().stillHolds());
  }

  /** What was used and what was not, for EXPLAIN. */
  public List<String> explain() {
    List<String> lines = new ArrayList<>();
    for (View.Candidate view : usedViews) {
      lines.add(
          "View %s stands in for %s."
              .formatted(
                  view.stored().table().simpleName(),
                  served(view)
                      .map(table -> table + " (" + age(table) + ")")
                      .collect(Collectors.joining(", "))));
    }
    for (ReplicaScans.Served scan : scans.served()) {
      lines.add(
          String.format(
              Locale.ROOT,
              "Replica of %s (%s): %,d of %,d segments skipped, %.1f%% of its rows read.",
              scan.table(),
              age(scan.table()),
              scan.selection().skipped(),
              scan.selection().skipped() + scan.selection().read(),
              100 * scan.selection().share()));
    }
    for (Table table : tables) {
      Optional.ofNullable(refused.get(table))
          .or(() -> shortfall(table))
          .filter(why -> copy(table).isPresent())
          .ifPresent(why -> lines.add(table + " is read live: " + why + "."));
    }
    return lines;
  }

  private BoundQuery overCopies(BoundQuery query, List<View.Candidate> candidates) {
    List<View.Candidate> allowed =
        candidates.stream()
            .filter(view -> served(view).allMatch(table -> usable(table).isPresent()))
            .filter(view -> lookedUp(view).allMatch(this::keepsItsKey))
            .toList();
    BoundQuery overViews =
        ViewMatcher.overViews(query, allowed.stream().map(View.Candidate::stored).toList());
    List<LocalTable> read = overViews.localTables();
    usedViews = allowed.stream().filter(view -> read.contains(view.stored().table())).toList();
    scans =
        new ReplicaScans(
            table -> usable(table).filter(copy -> options.allows(Optimization.REPLICAS)));
    return overViews.map(scans::replace);
  }

  private void refuseLookups(IndexLookups lookups) {
    lookups
        .sources(scans::rowsRead)
        .forEach(source -> refuseAll(source, "an index finds its rows sooner"));
  }

  private void refuseMixtures(Set<Table> copied, List<Table> live) {
    for (Table table : live) {
      if (copied.stream().anyMatch(other -> other.source().equals(table.source()))) {
        shortfall(table).ifPresent(why -> refused.putIfAbsent(table, why));
        refuseAll(
            table.source(), "so is " + table + ", and a query reads one state of each source");
      }
    }
  }

  private Optional<String> shortfall(Table table) {
    return scans.lacking(table).map(column -> "its replica lacks " + column);
  }

  private void refuseIfOld(Table table) {
    ReplicaVersion copy = copy(table).orElseThrow();
    freshness.objection(table, copy.replica()).ifPresent(why -> refused.put(table, why));
  }

  private void refuseAll(String source, String why) {
    tables.stream()
        .filter(table -> table.source().equals(source))
        .forEach(table -> refused.putIfAbsent(table, why));
  }

  private Set<Table> copied() {
    return Stream.concat(
            usedViews.stream().flatMap(this::served),
            scans.served().stream().map(ReplicaScans.Served::table))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private Stream<Table> served(View.Candidate view) {
    return view.stored().query().tables().stream().filter(tables::contains);
  }

  /** The tables in which a view looks rows up, and which the query does not read. */
  private Stream<Table> lookedUp(View.Candidate view) {
    return view.stored().query().tables().stream().filter(table -> !tables.contains(table));
  }

  /** A lookup repeats the view's rows once its table has lost the key that the view knows of. */
  private boolean keepsItsKey(Table table) {
    return copy(table).filter(copy -> copy.isUniqueBy(table.primaryKey())).isPresent();
  }

  private String age(Table table) {
    return freshness.describe(copy(table).orElseThrow().replica());
  }

  private Optional<ReplicaVersion> usable(Table table) {
    return refused.containsKey(table) ? Optional.empty() : copy(table);
  }

  private Optional<ReplicaVersion> copy(Table table) {
    return copies.computeIfAbsent(
        table,
        key ->
            table.form() == Table.Form.NATIVE_QUERY
                ? Optional.empty()
                : replicas.find(TableName.of(table)).flatMap(Replica::copy));
  }
}
