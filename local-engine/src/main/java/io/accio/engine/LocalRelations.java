package io.accio.engine;

import com.google.common.collect.Maps;
import com.google.common.collect.MoreCollectors;
import io.accio.catalog.CatalogLookup;
import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.LocalCopies;
import io.accio.setting.SearchPath;
import io.accio.store.NamedRelation;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.copy.CopySelector;
import io.accio.store.table.TableTransaction;
import io.accio.store.table.UserTable;
import io.accio.store.table.WriteQueries;
import io.accio.store.view.PlainView;
import io.accio.store.view.SchemaChanges;
import io.accio.store.view.View;
import io.accio.store.view.ViewRights;
import io.accio.store.view.ViewStatus;
import io.accio.target.LocalTable;
import io.accio.target.LocalTables;
import io.accio.target.LocalView;
import io.accio.transfer.Cancellation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the store holds, as one planning of a statement sees it, and what of that it has used. It
 * has only what the user may see, or inside a view, the view's owner.
 */
final class LocalRelations implements LocalTables {
  private final LazyStore storage;
  private final Namespace temporary;
  private final SchemaChanges schema;
  private final @Nullable TableTransaction transaction;
  private final @Nullable UserTable target;
  private final Cancellation cancellation;
  private final ReadAuthorization authorization;
  private final @Nullable PlainView inside;
  private final Rights rights;
  private final int session;
  private final boolean wasOpen;
  private final Set<NamedRelation> read;
  private final Map<PlainView, LocalView> expanded;
  private final StatusTables status;
  private final Map<String, SchemaObject> meanings;
  private final Map<List<String>, LocalTable> given = new HashMap<>();
  private final Optional<CopySelector> standIns;
  private final SystemTables system;
  private boolean readsTarget;
  private boolean readsHidden;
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
    this.authorization = new ReadAuthorization(settings.user());
    this.inside = null;
    this.rights = authorization.rights();
    this.read = new LinkedHashSet<>();
    this.expanded = new HashMap<>();
    this.status = new StatusTables(storage, rights);
    this.meanings = new HashMap<>();
    this.system = new SystemTables(accio, this, settings, cancellation);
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
                        open.viewsReadBy(rights),
                        settings.options(),
                        settings.maxStaleness(),
                        settings.timeZone(),
                        cancellation));
  }

  /** For a view's query, in the same planning. */
  private LocalRelations(LocalRelations outer, PlainView view) {
    this.storage = outer.storage;
    this.temporary = new Namespace();
    this.schema = outer.schema;
    this.transaction = outer.transaction;
    this.target = null;
    this.cancellation = outer.cancellation;
    this.authorization = outer.authorization;
    this.inside = view;
    this.rights = outer.rights.ofOwner(view.id());
    this.read = outer.read;
    this.expanded = outer.expanded;
    this.status = outer.status;
    this.meanings = outer.meanings;
    this.wasOpen = outer.wasOpen;
    this.standIns = outer.standIns;
    this.system = outer.system;
    this.transactionStart = outer.transactionStart;
    this.session = outer.session;
  }

  /** Has it find a table that is in no catalog, and that only this statement reads. */
  LocalRelations with(LocalTable table) {
    given.put(table.name(), table);
    return this;
  }

  LocalRelations in(StatementExecutor executor) {
    system.in(executor);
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

  ReadAuthorization authorization() {
    return authorization;
  }

  SystemTables system() {
    return system;
  }

  SchemaChanges schema() {
    return schema;
  }

  /** What the user sees in {@code public} or {@code pg_temp}. */
  Collection<SchemaObject> objects(String schemaName) {
    return schemaName.equals(SearchPath.TEMPORARY)
        ? temporary.all()
        : storage.ifAvailable().map(open -> visible(open).all()).orElse(List.of());
  }

  boolean mayRead(SchemaObject object) {
    return rights.isSuperuser() || temporary.holds(object) || viewRights().mayRead(rights, object);
  }

  @Override
  public Optional<CatalogLookup> lookup() {
    return Optional.of(system.catalog());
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
  public void require(Predicate<Rights> test) {
    PlainView view = inside;
    authorization.require(view == null ? test : user -> test.test(user.ofOwner(view.id())));
    if (view != null && !test.test(authorization.rights())) {
      readsHidden = true;
      authorization.noteHidden();
    }
  }

  @Override
  public boolean readsHidden() {
    return readsHidden;
  }

  @Override
  public LocalTables inside(LocalView view) {
    return rights.equals(Rights.ALL)
        ? this
        : origin(view).map(own -> new LocalRelations(this, own)).orElse(this);
  }

  @Override
  public AccioException failureIn(LocalView view, AccioException failure) {
    if (origin(view).stream().allMatch(own -> authorization.rights().owns(own.id()))) {
      return failure;
    }
    return failure.code() == ErrorCode.UNKNOWN_TABLE || failure.code() == ErrorCode.NOT_ALLOWED
        ? ViewRights.ownerLacksRights(view.name())
        : authorization.withheld(failure);
  }

  @Override
  public Optional<Table> recall(String source, @Nullable String schema, Predicate<String> name) {
    return standIns.flatMap(held -> held.recall(source, schema, name, rights));
  }

  @Override
  public List<List<String>> names() {
    List<List<String>> names = new ArrayList<>(StatusTables.NAMES);
    storage
        .ifOpen()
        .ifPresent(
            open -> visible(open).all().forEach(each -> names.add(List.of(schema.nameOf(each)))));
    temporary.all().forEach(each -> names.add(List.of(SearchPath.TEMPORARY, each.name())));
    return names;
  }

  @Override
  public Optional<LocalView> findView(String name) {
    return readable(name, PlainView.class)
        .map(view -> expanded.computeIfAbsent(view, schema::read));
  }

  /**
   * There are none while another process holds the store, so that tools can still list the rest.
   */
  @Override
  public List<Table> listing() {
    return Stream.of(SearchPath.PUBLIC, SearchPath.TEMPORARY)
        .flatMap(name -> objects(name).stream())
        .map(schema::describe)
        .toList();
  }

  @Override
  public Optional<LocalTable> find(List<String> name) {
    if (given.containsKey(name)) {
      return Optional.of(given.get(name));
    } else if (StatusTables.NAMES.contains(name)) {
      return Optional.of(status.table(name));
    } else if (name.size() == 2 && name.get(0).equals(SearchPath.TEMPORARY)) {
      return temporary.exactly(name.get(1)).map(table -> asTable((NamedRelation) table));
    } else if (name.size() > 1) {
      return Optional.empty();
    } else if (target != null && name.get(0).equals(WriteQueries.TARGET)) {
      readsTarget = !target.isTemporary();
      return Optional.of(
          transaction == null ? TableTransaction.target(target) : transaction.ownTarget(target));
    }
    Optional<NamedRelation> found = readable(name.get(0), NamedRelation.class);
    if (found.orElse(null) instanceof View view) {
      if (!viewRights().readsInputs(authorization.rights(), view)) {
        authorization.noteOpaqueView();
      }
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
            views().stream()
                .filter(view -> viewRights().readsInputs(rights, view))
                .flatMap(view -> ViewStatus.explain(view).stream()))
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
                    || !namesHold(open)
                    || !read.stream().allMatch(open.namespace()::holds)
                    || !status.viewsAreIn(open.namespace()))
        .isPresent();
  }

  /** Whether it may have found some names before a commit, and others after it. */
  boolean mixesCommits() {
    return meanings.size() > 1 && !namesHold(storage.ifOpen().orElseThrow());
  }

  private boolean namesHold(StoreCatalog open) {
    open.namespace().awaitCommit();
    Namespace now = schema.applyTo(open.namespace());
    return meanings.entrySet().stream()
            .allMatch(each -> now.exactly(each.getKey()).equals(Optional.of(each.getValue())))
        && expanded.entrySet().stream()
            .allMatch(view -> schema.read(view.getKey()).equals(view.getValue()));
  }

  private LocalTable asTable(NamedRelation relation) {
    return schema.read(
        relation,
        transaction != null && relation instanceof UserTable table
            ? transaction.read(table)
            : relation.asTable());
  }

  private Namespace visible(StoreCatalog open) {
    return schema.applyTo(open.namespace()).visibleTo(rights);
  }

  private boolean copiesStillHold() {
    return standIns.stream().allMatch(CopySelector::stillHold) && status.copiesStillHold();
  }

  /** What a query means by a name. It is refused if the user sees it, and may not read it. */
  private <T extends SchemaObject> Optional<T> readable(String name, Class<T> kind) {
    Optional<T> found =
        storage
            .ifPresent()
            .flatMap(open -> schema.applyTo(open.namespace()).exactly(name))
            .filter(each -> kind.isInstance(each) && rights.sees(each.id()))
            .map(kind::cast);
    found.ifPresent(object -> meanings.putIfAbsent(name, object));
    if (found.isPresent() && !rights.equals(Rights.ALL)) {
      ViewRights checks = viewRights();
      checks.requireReadable(rights, found.get());
      require(user -> checks.mayRead(user, found.get()));
    }
    return found;
  }

  private ViewRights viewRights() {
    return new ViewRights(storage.ifOpen().orElseThrow().namespace());
  }

  /** Empty for a view of the system's. */
  private Optional<PlainView> origin(LocalView view) {
    return expanded.entrySet().stream()
        .filter(entry -> entry.getValue().equals(view))
        .map(Map.Entry::getKey)
        .collect(MoreCollectors.toOptional());
  }
}
