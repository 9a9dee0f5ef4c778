package io.accio.engine;

import com.google.common.collect.Maps;
import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.core.LocalCopies;
import io.accio.setting.SearchPath;
import io.accio.store.NamedRelation;
import io.accio.store.Namespace;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.copy.CopySelector;
import io.accio.store.replica.Replica;
import io.accio.store.replica.ReplicaStatus;
import io.accio.store.replica.ReplicaVersion;
import io.accio.store.table.TableTransaction;
import io.accio.store.table.UserTable;
import io.accio.store.table.WriteQueries;
import io.accio.store.view.PlainView;
import io.accio.store.view.SchemaChanges;
import io.accio.store.view.View;
import io.accio.store.view.ViewStatus;
import io.accio.target.LocalTable;
import io.accio.target.LocalTables;
import io.accio.target.LocalView;
import io.accio.transfer.Cancellation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the store holds, as one planning of a statement sees it, and what of that it has used. */
final class LocalRelations implements LocalTables {
  private final LazyStore storage;
  private final Namespace temporary;
  private final SchemaChanges schema;
  private final @Nullable TableTransaction transaction;
  private final @Nullable UserTable target;
  private final Cancellation cancellation;
  private final Rights rights;
  private final int session;
  private final boolean wasOpen;
  private final Set<NamedRelation> read = new LinkedHashSet<>();
  private final Map<PlainView, LocalView> expanded = new HashMap<>();
  private final Map<List<String>, LocalTable> given = new HashMap<>();
  private final List<NamedRelation> listed = new ArrayList<>();
  private final List<ReplicaVersion> listedCopies = new ArrayList<>();
  private final Optional<CopySelector> standIns;
  private final SystemTables system;
  private boolean readsTarget;
  private @Nullable Instant transactionStart;

  /**
   * @param temporary its session's temporary tables
   * @param schema what its transaction has created, renamed and dropped
   * @param transaction whose changes it sees
   * @param target the table that the statement changes
   */
  LocalRelations(
      Accio accio,
      Namespace temporary,
      SchemaChanges schema,
      @Nullable TableTransaction transaction,
      @Nullable UserTable target,
      QueryOptions settings,
      Cancellation cancellation) {
    this.storage = accio.storage();
    this.temporary = temporary;
    this.schema = schema;
    this.transaction = transaction;
    this.target = target;
    this.cancellation = cancellation;
    this.rights = settings.user().rights();
    this.system = new SystemTables(accio, settings);
    this.session = settings.user().session();
    // A store that has only just been opened has caught up with no log.
    Optional<StoreCatalog> holdings =
        settings.allowsCopies() && !settings.maxStaleness().isZero()
            ? storage.ifAvailable()
            : storage.ifOpen();
    this.wasOpen = holdings.isPresent();
    this.standIns =
        holdings
            .filter(open -> settings.allowsCopies() && open.store().health().isCurrent())
            .map(
                open ->
                    new CopySelector(
                        open.replicas(),
                        open.views(),
                        settings.options(),
                        settings.maxStaleness(),
                        settings.timeZone(),
                        cancellation));
  }

  /** Has it find a table that is in no catalog, and that only this statement reads. */
  LocalRelations with(LocalTable table) {
    given.put(table.name(), table);
    return this;
  }

  LocalRelations startedAt(Instant start) {
    transactionStart = start;
    return this;
  }

  @Override
  public Optional<Instant> transactionStart() {
    return Optional.ofNullable(transactionStart);
  }

  LocalCopies copies() {
    return system.after(standIns.map(LocalCopies.class::cast).orElse(LocalCopies.NONE));
  }

  @Override
  public boolean hasSystemTables() {
    return true;
  }

  @Override
  public Rights rights() {
    return rights;
  }

  @Override
  public int session() {
    return session;
  }

  @Override
  public Optional<Table> recall(String source, @Nullable String schema, Predicate<String> name) {
    return standIns.flatMap(held -> held.recall(source, schema, name));
  }

  @Override
  public List<List<String>> names() {
    List<List<String>> names =
        new ArrayList<>(List.of(ViewStatus.NAME, ReplicaStatus.REPLICAS, ReplicaStatus.SEGMENTS));
    storage
        .ifOpen()
        .ifPresent(
            open -> visible(open).all().forEach(each -> names.add(List.of(schema.nameOf(each)))));
    temporary.all().forEach(each -> names.add(List.of(SearchPath.TEMPORARY, each.name())));
    return names;
  }

  @Override
  public Optional<LocalView> findView(String name) {
    return storage
        .ifPresent()
        .flatMap(open -> visible(open).exactly(name))
        .filter(PlainView.class::isInstance)
        .map(view -> expanded.computeIfAbsent((PlainView) view, schema::read));
  }

  /**
   * There are none while another process holds the store, so that tools can still list the rest.
   */
  @Override
  public List<Table> listing() {
    return Stream.concat(
            storage.ifAvailable().stream().flatMap(open -> visible(open).all().stream()),
            temporary.all().stream())
        .map(schema::describe)
        .toList();
  }

  @Override
  public Optional<LocalTable> find(List<String> name) {
    if (given.containsKey(name)) {
      return Optional.of(given.get(name));
    } else if (name.equals(ViewStatus.NAME)) {
      List<View> views = storage.ifPresent().map(StoreCatalog::views).orElse(List.of());
      listed.addAll(views);
      return Optional.of(ViewStatus.table(views));
    } else if (name.equals(ReplicaStatus.REPLICAS)) {
      return Optional.of(ReplicaStatus.replicas(replicas()));
    } else if (name.equals(ReplicaStatus.SEGMENTS)) {
      List<ReplicaVersion> copies =
          replicas().stream().flatMap(each -> each.copy().stream()).toList();
      listedCopies.addAll(copies);
      return Optional.of(ReplicaStatus.segments(copies));
    } else if (name.size() == 2 && name.get(0).equals(SearchPath.TEMPORARY)) {
      return temporary.exactly(name.get(1)).map(table -> asTable((NamedRelation) table));
    } else if (name.size() > 1) {
      return Optional.empty();
    } else if (target != null && name.get(0).equals(WriteQueries.TARGET)) {
      readsTarget = !target.isTemporary();
      return Optional.of(
          transaction == null ? TableTransaction.target(target) : transaction.ownTarget(target));
    }
    Optional<NamedRelation> found =
        storage
            .ifPresent()
            .flatMap(open -> visible(open).exactly(name.get(0)))
            .filter(NamedRelation.class::isInstance)
            .map(NamedRelation.class::cast);
    if (found.orElse(null) instanceof View view) {
      view.awaitColumns(cancellation);
    }
    found.ifPresent(read::add);
    return found.map(this::asTable);
  }

  /** The views that the statement reads. */
  List<View> views() {
    return read.stream().filter(View.class::isInstance).map(View.class::cast).toList();
  }

  /** The local tables and materialized views that the statement reads, but for temporary ones. */
  List<NamedRelation> stored() {
    return Stream.concat(
            read.stream(), Stream.<NamedRelation>ofNullable(readsTarget ? target : null))
        .toList();
  }

  /** The plain views that the statement reads, but for those that its transaction has replaced. */
  Map<PlainView, LocalView> plainViews() {
    return Maps.filterKeys(expanded, view -> !schema.replacements().containsKey(view));
  }

  boolean foundAny() {
    return !read.isEmpty();
  }

  boolean usesCopies() {
    return standIns.filter(CopySelector::usesAny).isPresent();
  }

  /** Whether all that the plan reads has been right from its planning until now. */
  boolean stillHolds() {
    return views().stream().allMatch(view -> view.health().isCurrent()) && copiesStillHold();
  }

  /** EXPLAIN's lines on the copies and the views. */
  List<String> explain() {
    return Stream.concat(
            standIns.stream().flatMap(held -> held.explain().stream()),
            views().stream().flatMap(view -> ViewStatus.explain(view).stream()))
        .toList();
  }

  /** Whether another planning would see other relations than this one did. */
  boolean isOutdated() {
    return storage
        .ifOpen()
        .filter(
            open ->
                !wasOpen
                    || !copiesStillHold()
                    || expanded.entrySet().stream()
                        .anyMatch(view -> !schema.read(view.getKey()).equals(view.getValue()))
                    || !read.stream().allMatch(open.namespace()::holds)
                    || !listed.stream().allMatch(open.namespace()::holds))
        .isPresent();
  }

  private LocalTable asTable(NamedRelation relation) {
    return schema.read(
        relation,
        transaction != null && relation instanceof UserTable table
            ? transaction.read(table)
            : relation.asTable());
  }

  private Namespace visible(StoreCatalog open) {
    return schema.applyTo(open.namespace());
  }

  private boolean copiesStillHold() {
    return standIns.stream().allMatch(CopySelector::stillHold)
        && listedCopies.stream().allMatch(ReplicaVersion::stillHolds);
  }

  private List<Replica> replicas() {
    return storage.ifPresent().map(open -> open.replicas().all()).orElse(List.of());
  }
}
