package io.accio.engine.query;

import io.accio.catalog.CatalogLookup;
import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.LocalCopies;
import io.accio.engine.access.ReadAuthorization;
import io.accio.engine.storage.LazyStore;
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
public final class LocalRelations implements LocalTables {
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
  private final StatusTables status;
  private final ResolvedNames resolved;
  private final Map<List<String>, LocalTable> given = new HashMap<>();
  private final Optional<CopySelector> copies;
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
  public LocalRelations(
      SharedState engine,
      Namespace temporary,
      SchemaChanges schema,
      @Nullable TableTransaction transaction,
      @Nullable UserTable target,
      QueryOptions settings,
      Cancellation cancellation) {
    this.storage = engine.storage();
    this.temporary = temporary;
    this.schema = schema;
    this.transaction = transaction;
    this.target = target;
    this.cancellation = cancellation;
    this.authorization = new ReadAuthorization(settings.user());
    this.inside = null;
    this.rights = authorization.rights();
    this.read = new LinkedHashSet<>();
    this.status = new StatusTables(storage, rights);
    this.resolved = new ResolvedNames(schema);
    this.system = new SystemTables(engine, this, settings, cancellation);
    this.session = settings.user().session();
    // A store that has only just been opened has caught up with no log.
    Optional<StoreCatalog> store =
        settings.allowsCopies() && !settings.maxStaleness().isZero()
            ? storage.ifAvailable()
            : storage.ifOpen();
    this.wasOpen = store.isPresent();
    this.copies =
        store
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
    this.status = outer.status;
    this.resolved = outer.resolved;
    this.wasOpen = outer.wasOpen;
    this.copies = outer.copies;
    this.system = outer.system;
    this.transactionStart = outer.transactionStart;
    this.session = outer.session;
  }

  /** Has it find a table that is in no catalog, and that only this statement reads. */
  public LocalRelations with(LocalTable table) {
    given.put(table.name(), table);
    return this;
  }

  public LocalRelations in(QueryingSession reader) {
    system.in(reader);
    return this;
  }

  public LocalRelations startedAt(Instant start) {
    transactionStart = start;
    return this;
  }

  @Override
  public Optional<Instant> transactionStart() {
    return Optional.ofNullable(transactionStart);
  }

  public ReadAuthorization authorization() {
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

  public LocalCopies copies() {
    return system.after(copies.map(LocalCopies.class::cast).orElse(LocalCopies.NONE));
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
        : resolved.origin(view).map(own -> new LocalRelations(this, own)).orElse(this);
  }

  @Override
  public AccioException failureIn(LocalView view, AccioException failure) {
    if (resolved.origin(view).stream().allMatch(own -> authorization.rights().owns(own.id()))) {
      return failure;
    }
    return failure.code() == ErrorCode.UNKNOWN_TABLE || failure.code() == ErrorCode.NOT_ALLOWED
        ? ViewRights.ownerLacksRights(view.name())
        : authorization.withheld(failure);
  }

  @Override
  public Optional<Table> recall(String source, @Nullable String schema, Predicate<String> name) {
    return copies.flatMap(selector -> selector.recall(source, schema, name, rights));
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
    return readable(name, PlainView.class).map(resolved::expand);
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

  /** Refuses to read a view that lacks what its transaction has written for it. */
  public void requireNoViewBehind() {
    if (transaction != null) {
      views().forEach(transaction::requireNotBehind);
    }
  }

  /** The local tables and materialized views that the statement reads, but for temporary ones. */
  List<NamedRelation> stored() {
    return Stream.concat(
            read.stream(), Stream.<NamedRelation>ofNullable(readsTarget ? target : null))
        .toList();
  }

  ResolvedNames resolved() {
    return resolved;
  }

  boolean foundAny() {
    return !read.isEmpty();
  }

  boolean usesCopies() {
    return copies.filter(CopySelector::usesAny).isPresent();
  }

  /** Whether all that the plan reads has been right from its planning until now. */
  boolean stillHolds() {
    return views().stream().allMatch(view -> view.health().isCurrent()) && copiesStillHold();
  }

  /** EXPLAIN's lines on the copies and the views. */
  public List<String> explain() {
    return Stream.concat(
            copies.stream().flatMap(selector -> selector.explain().stream()),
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
                    || resolved.haveChanged()
                    || !read.stream().allMatch(open.namespace()::holds)
                    || !status.viewsAreIn(open.namespace()))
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
    return schema.applyTo(open.namespace()).visibleTo(rights);
  }

  private boolean copiesStillHold() {
    return copies.stream().allMatch(CopySelector::stillHold) && status.copiesStillHold();
  }

  /** What a query means by a name. It is refused if the user sees it, and may not read it. */
  private <T extends SchemaObject> Optional<T> readable(String name, Class<T> kind) {
    Optional<T> found =
        storage
            .ifPresent()
            .flatMap(
                open ->
                    resolved.resolve(
                        open, name, each -> kind.isInstance(each) && rights.sees(each.id())))
            .map(kind::cast);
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
}
