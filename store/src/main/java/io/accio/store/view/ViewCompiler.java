package io.accio.store.view;

import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.bind.Binder;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.source.Sources;
import io.accio.store.NamedColumn;
import io.accio.store.NamedRelation;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.StoreMetadata;
import io.accio.store.StoredRelation;
import io.accio.store.delta.CompiledView;
import io.accio.store.delta.ViewInput;
import io.accio.store.replica.Replica;
import io.accio.store.replica.ReplicaStatus;
import io.accio.store.replica.Replicas;
import io.accio.store.replica.TableName;
import io.accio.store.view.ViewDefinition.Read;
import io.accio.store.view.ViewDefinition.Shape;
import io.accio.store.view.ViewDefinition.TextColumn;
import io.accio.target.LocalTable;
import io.accio.target.LocalTables;
import io.accio.target.LocalView;
import io.accio.target.TableReference;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.Zone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles views against their tables as those are now. */
record ViewCompiler(Sources sources, Namespace namespace, Replicas replicas) {
  /** A compiled view, and what the store must keep of that. */
  record Compiled(CompiledView query, Shape shape, String sql, List<TextColumn> textColumns) {}

  /** For a new view, whose first columns may be given other names. */
  Compiled compile(
      Statement.Select select,
      String sql,
      List<Settings.Value> settings,
      List<TableReference> references,
      List<String> names) {
    CompiledView query =
        CompiledView.compile(
            select,
            Settings.recalled(settings),
            sources,
            new Scope(
                namespace.allWithDrafts(), references, List.of(), List.of(), List.of(), settings));
    if (names.size() > query.columns().size()) {
      throw new AccioException(
          ErrorCode.SYNTAX,
          "The view names %s columns, but its query gives %s."
              .formatted(names.size(), query.columns().size()));
    }
    Shape shape = shape(query, names);
    Namespace.requireDistinct(NamedColumn.names(shape.columns()));
    return new Compiled(query, shape, sql, List.of());
  }

  /**
   * For a view that has rows, which must still fit its columns unless an upgrade has changed those.
   * An outdated view cannot be read until it has been compiled, so it makes do without its sources.
   */
  Compiled recompile(ViewDefinition view) {
    try {
      return view.shape().isOfFirstRelease()
          ? ViewUpgrade.compile(view, this::recompileAsDefined)
          : recompileAsDefined(view);
    } catch (AccioException e) {
      // A position would be one in the view's own text, and not in the statement that is running.
      throw e.withPosition(null);
    }
  }

  private Compiled recompileAsDefined(ViewDefinition view) {
    try {
      return recompile(view, List.of());
    } catch (AccioException e) {
      if (e.code() != ErrorCode.SOURCE_FAILED || !view.shape().isOutdated()) {
        throw e;
      }
      return recompile(
          view, view.shape().reads().stream().map(read -> replicas.get(read.table())).toList());
    }
  }

  /**
   * @param recalled those whose tables are taken to be as they were stored
   */
  private Compiled recompile(ViewDefinition view, List<Replica> recalled) {
    Shape old = view.shape();
    Scope scope = scope(view, recalled);

    CompiledView query =
        CompiledView.compile(
            Statement.Select.parse(view.sql()), Settings.recalled(view.settings()), sources, scope);
    if (query.columns().size() != old.columns().size()) {
      throw outgrown("Its query no longer gives the same columns");
    }
    Shape shape = shape(query, NamedColumn.names(old.columns()));
    for (int i = 0; i < old.columns().size(); i++) {
      NamedColumn before = old.columns().get(i);
      SqlType now = shape.columns().get(i).type();
      if (!old.isOutdated() && !Shape.isHeldAlike(before.type(), now)) {
        throw outgrown(
            "Its column %s was %s, and is now %s".formatted(before.name(), before.type(), now));
      }
    }
    return new Compiled(
        query,
        shape,
        view.sql(),
        old.isOfFirstRelease() ? List.copyOf(scope.retyped) : view.textColumns());
  }

  /** For a view of the first release, which stored none. */
  List<TableReference> references(ViewDefinition view) {
    return Binder.references(
        Statement.Select.parse(view.sql()),
        new FederatedCatalog(sources, scope(view, List.of())),
        Settings.recalled(view.settings()));
  }

  List<StoredRelation> inputs(Shape shape) {
    List<StoredRelation> inputs = new ArrayList<>();
    shape.reads().forEach(read -> inputs.add(replicas.get(read.table())));
    shape.relations().forEach(id -> inputs.add(namespace.get(id)));
    return List.copyOf(inputs);
  }

  StoredRelation relation(ViewInput input) {
    if (input instanceof ViewInput.OfSource read) {
      return replicas.get(TableName.of(read.table()));
    }
    // Its name may have changed since the view was compiled.
    String from = ((ViewInput.OfLocal) input).table().from();
    return namespace.relations().stream()
        .filter(relation -> relation.asTable().from().equals(from))
        .findFirst()
        .orElseThrow();
  }

  /** Without references, only leaving the newer relations out keeps them from being found. */
  private Scope scope(ViewDefinition view, List<Replica> recalled) {
    List<SchemaObject> visible =
        view.references().isEmpty()
            ? view.shape().relations().stream().<SchemaObject>map(namespace::get).toList()
            : namespace.allWithDrafts();
    return new Scope(
        visible,
        view.references(),
        view.shape().reads(),
        view.textColumns(),
        recalled,
        view.settings());
  }

  private Shape shape(CompiledView query, List<String> names) {
    List<NamedColumn> columns = new ArrayList<>();
    query
        .columns()
        .forEach(
            column -> {
              int i = columns.size();
              columns.add(
                  NamedColumn.stored(
                      i < names.size() ? names.get(i) : column.name(), column.type()));
            });
    List<Read> reads = new ArrayList<>();
    List<Long> relations = new ArrayList<>();
    for (ViewInput input : query.inputs()) {
      if (input instanceof ViewInput.OfSource read) {
        Table table = read.table();
        reads.add(
            new Read(
                TableName.of(table), names(read.columns()), names(table.declared().columns())));
      } else {
        relations.add(relation(input).id());
      }
    }
    return new Shape(columns, reads, relations, query.fingerprint(), StoreMetadata.REVISION);
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  private static AccioException outgrown(String what) {
    return new AccioException(
            ErrorCode.TYPE_MISMATCH, what + ", as a table or function has changed.")
        .withHint("Drop it and create it again.");
  }

  /** What one compilation sees. */
  private final class Scope implements LocalTables {
    private final List<SchemaObject> visible;
    private final List<TableReference> references;
    private final List<Read> earlier;
    private final List<TextColumn> textColumns;
    private final List<Replica> recalled;
    private final Zone zone;
    private final Map<TableName, Table> described = new HashMap<>();

    /** The text columns that have turned out to have other types now. */
    private final Set<TextColumn> retyped = new LinkedHashSet<>();

    Scope(
        List<SchemaObject> visible,
        List<TableReference> references,
        List<Read> earlier,
        List<TextColumn> textColumns,
        List<Replica> recalled,
        List<Settings.Value> settings) {
      this.zone = Settings.recalled(settings).get(Settings.TIME_ZONE);
      this.visible = visible;
      this.references = references;
      this.earlier = earlier;
      this.textColumns = textColumns;
      this.recalled = recalled;
    }

    @Override
    public List<List<String>> names() {
      return visible.stream().map(each -> List.of(each.name())).toList();
    }

    @Override
    public List<TableReference> references() {
      return references;
    }

    @Override
    public Optional<LocalView> findView(String name) {
      return named(List.of(name), PlainView.class).map(PlainView::asView);
    }

    @Override
    public Optional<LocalTable> find(List<String> name) {
      if (List.of(ViewStatus.NAME, ReplicaStatus.REPLICAS, ReplicaStatus.SEGMENTS).contains(name)) {
        throw new AccioException(
            ErrorCode.UNSUPPORTED,
            "A materialized view cannot read " + String.join(".", name) + ".");
      }
      return named(name, NamedRelation.class).map(NamedRelation::asTable);
    }

    private <T> Optional<T> named(List<String> name, Class<T> kind) {
      return visible.stream()
          .filter(each -> name.equals(List.of(each.name())) && kind.isInstance(each))
          .map(kind::cast)
          .findFirst();
    }

    @Override
    public Optional<Table> recall(String source, @Nullable String schema, Predicate<String> name) {
      return stored(
          replica ->
              replica.name().source().equals(source)
                  && replica.isIn(schema)
                  && name.test(replica.name().name()));
    }

    @Override
    public Table asSeen(Table cached) {
      return described.computeIfAbsent(TableName.of(cached), this::describe);
    }

    @Override
    public Optional<SqlType> formerType(List<String> table, Column column) {
      SqlType now = column.type();
      for (TextColumn each : textColumns) {
        SqlType former = each.column().type();
        // A varchar with no length was text too.
        boolean unchanged =
            now.kind() == former.kind()
                && now.scalar().kind() == Kind.TEXT
                && !now.equals(SqlType.VARCHAR);
        if (!unchanged && each.column().name().equals(column.name()) && isIn(each, table)) {
          retyped.add(each);
          // With its old length, a cast would cut the values of a column that is widened.
          return Optional.of(
              former.kind() == Kind.ARRAY ? SqlType.arrayOf(SqlType.TEXT) : SqlType.TEXT);
        }
      }
      return Optional.empty();
    }

    private boolean isIn(TextColumn column, List<String> name) {
      TableName table = column.table();
      return table != null
          ? name.equals(List.of(table.source(), table.schema(), table.name()))
          : named(name, NamedRelation.class)
              .filter(own -> own.id() == column.relation())
              .isPresent();
    }

    private Optional<Table> stored(Predicate<Replica> wanted) {
      return recalled.stream().filter(wanted).findFirst().flatMap(Replica::describedTable);
    }

    /** As in PostgreSQL, a column that is added to a table does not join the views over it. */
    private Table describe(TableName name) {
      Table table =
          stored(replica -> replica.name().declared().equals(name))
              .orElseGet(() -> Replicas.describe(sources.get(name.source()), name));
      if (sources.get(name.source()).differsInZone(table, zone)) {
        throw new AccioException(
                ErrorCode.UNSUPPORTED,
                "A materialized view in the time zone %s cannot read %s, which depends on the time zone and is copied in UTC."
                    .formatted(zone, table))
            .withHint("Read the tables beneath that view, or SET TIME ZONE 'UTC' first.");
      }
      List<String> known =
          earlier.stream()
              .filter(read -> read.table().declared().equals(name))
              .findFirst()
              .map(Read::known)
              .orElseGet(() -> ViewCompiler.names(table.columns()));
      return table.withOnly(known);
    }
  }
}
