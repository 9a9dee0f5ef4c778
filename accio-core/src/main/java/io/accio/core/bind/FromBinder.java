package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.SortKey;
import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.config.ErrorCode;
import io.accio.core.catalog.SystemRelation;
import io.accio.parse.Expression.FunctionCall;
import io.accio.parse.From;
import io.accio.parse.Name;
import io.accio.setting.SearchPath;
import io.accio.target.LocalTable;
import io.accio.target.LocalView;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Binds the entries of a FROM clause. */
final class FromBinder {
  private final Binder binder;

  /** Rows, the names that they bring in, and the order that a sub-query gave them. */
  record Input(RelNode rows, Scope scope, List<SortKey> order) {}

  FromBinder(Binder binder) {
    this.binder = binder;
  }

  Input list(List<From> entries, Environment environment) {
    return entries.stream()
        .reduce(
            (left, right) ->
                new From.Joined(left, right, JoinRelType.INNER, null, List.of(), false, 0))
        .map(all -> bind(all, environment))
        .orElseGet(() -> new Input(Leaf.Rows.single(binder.cluster), Scope.EMPTY, List.of()));
  }

  Input bind(From from, Environment environment) {
    if (from instanceof From.TableName table) {
      return table(table.parts(), environment);
    } else if (from instanceof From.Derived derived) {
      return of(
          new QueryBinder(binder).query(derived.query(), environment.lateral(derived.lateral())));
    } else if (from instanceof From.Rows rows) {
      return function(rows, null, environment);
    } else if (from instanceof From.Defined defined) {
      return new FunctionScanBinder(binder, defined.rows(), environment)
          .bindDefined(defined.columns());
    } else if (from instanceof From.Aliased aliased) {
      return alias(aliased, environment);
    }
    return new JoinBinder(binder, (From.Joined) from, environment).bind();
  }

  private Input table(List<Name> parts, Environment environment) {
    List<Environment.WithQuery> defined = environment.withQueries();
    List<Environment.WithQuery> matches = withQueries(parts, environment);
    if (!matches.isEmpty()) {
      return named(of(matches.get(0).relation()), matches.get(0).name());
    }
    List<Name> qualified = binder.tables.qualify(parts);
    Optional<LocalView> view = binder.tables.findView(qualified);
    if (view.isPresent()) {
      return own(of(binder.view(view.get(), parts.get(0).at())), parts, List.of(view.get().name()));
    }
    Optional<LocalTable> local = binder.tables.findLocal(qualified);
    Optional<SystemRelation> system =
        local.isPresent() ? Optional.empty() : binder.tables.findSystem(qualified);
    if (system.isPresent()) {
      Input input = own(of(system(system.get(), parts.get(0).at())), parts, system.get().name());
      return system.get().oid().map(oid -> withTableOid(input, oid)).orElse(input);
    }
    if (local.isPresent()) {
      List<String> names = local.get().columns().stream().map(Column::name).toList();
      RelNode rows =
          withFormerTypes(
              new Leaf.Local(binder.cluster, local.get()),
              local.get().name(),
              local.get().columns());
      return own(of(new BoundRelation(rows, names)), parts, local.get().name());
    }
    Table table =
        binder.tables.find(qualified, defined.stream().map(Environment.WithQuery::name).toList());
    List<String> name =
        qualified.size() == 2
            ? List.of(table.source(), table.name())
            : List.of(table.source(), table.schema(), table.name());
    List<String> seen =
        binder.tables.refer(parts, name, table.columns().stream().map(Column::name).toList());
    return narrowed(scan(table, parts.size() == 3), seen);
  }

  private BoundRelation system(SystemRelation relation, int at) {
    return relation
        .asView()
        .map(view -> binder.view(view, at))
        .orElseGet(
            () ->
                new BoundRelation(
                    new Leaf.Local(binder.cluster, relation.asTable()),
                    relation.columns().stream().map(Column::name).toList()));
  }

  /** Clients join a catalog table's {@code tableoid} to {@code pg_description}. */
  private static Input withTableOid(Input table, long oid) {
    RelNode rows = Rel.append(table.rows, List.of(Rex.constant(SqlType.OID, Long.toString(oid))));
    Scope.Field column = new Scope.Field("tableoid", Rex.column(rows, Rel.width(table.rows)));
    return new Input(rows, table.scope.withHidden(List.of(column)), table.order);
  }

  private static List<Environment.WithQuery> withQueries(
      List<Name> parts, Environment environment) {
    return parts.size() == 1
        ? parts.get(0).among(environment.withQueries(), Environment.WithQuery::name)
        : List.of();
  }

  /** One of the target's own tables or views. A stored query may know it by an earlier name. */
  private Input own(Input input, List<Name> written, List<String> name) {
    String typed = written.get(written.size() - 1).text();
    String simple =
        name.get(name.size() - 1).equalsIgnoreCase(typed) ? name.get(name.size() - 1) : typed;

    List<List<String>> paths =
        List.of(List.of(simple), name.size() == 1 ? List.of(SearchPath.PUBLIC, simple) : name);
    List<String> seen =
        binder.tables.refer(
            written, name, input.scope.fields().stream().map(Scope.Field::name).toList());
    return narrowed(new Input(input.rows, input.scope.as(paths, null), input.order), seen);
  }

  /** One table, with only these of its columns in sight. */
  private static Input narrowed(Input input, List<String> columns) {
    List<String> all = input.scope.fields().stream().map(Scope.Field::name).toList();
    if (all.equals(columns)) {
      return input;
    }
    Scope.Range range = input.scope.ranges().get(0);
    List<Scope.Field> fields =
        columns.stream().map(name -> input.scope.fields().get(all.indexOf(name))).toList();
    Table table = range.table();
    return new Input(
        input.rows,
        new Scope(fields, List.of())
            .as(range.paths(), table == null ? null : table.withOnly(columns)),
        input.order);
  }

  /** A schema qualifies columns only if it was written, as it may share its name with a source. */
  private Input scan(Table table, boolean withSchema) {
    RelNode scan =
        withFormerTypes(
            new Leaf.Scan(binder.cluster, table),
            List.of(table.source(), table.schema(), table.name()),
            table.columns());
    List<String> names = table.columns().stream().map(Column::name).toList();
    List<List<String>> paths =
        new ArrayList<>(
            List.of(
                List.of(table.name()),
                List.of(table.source(), table.name()),
                List.of(table.source() + "." + table.schema(), table.name()),
                List.of(table.source(), table.schema(), table.name())));
    if (withSchema) {
      paths.add(List.of(table.schema(), table.name()));
    }
    return new Input(scan, Scope.of(scan, names).as(paths, table), List.of());
  }

  /** A table's rows, with text in the columns that a stored query was written to take for text. */
  private RelNode withFormerTypes(RelNode rows, List<String> table, List<Column> columns) {
    Map<Integer, RexNode> texts = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Optional<SqlType> former = binder.tables.formerType(table, columns.get(i));
      if (former.isPresent()) {
        texts.put(i, binder.typing.cast(printed(Rex.column(rows, i)), former.get()));
      }
    }
    return texts.isEmpty()
        ? rows
        : Rel.project(
            rows,
            IntStream.range(0, columns.size())
                .mapToObj(i -> texts.getOrDefault(i, Rex.column(rows, i)))
                .toList());
  }

  /** A cast would give an address a mask that it is not printed with. */
  private RexNode printed(RexNode value) {
    return CalciteTypes.of(value).kind() == Kind.INET
        ? Rex.choice(
            List.of(
                Rex.isNull(value),
                Rex.constant(SqlType.TEXT, null),
                binder.typing.call("concat", List.of(value))))
        : binder.typing.cast(Collations.plain(value), SqlType.TEXT);
  }

  private Input function(From.Rows rows, @Nullable Name alias, Environment environment) {
    FunctionCall call = rows.call();
    if (!call.name().equals("native_query")) {
      return new FunctionScanBinder(binder, rows, environment).bind(alias);
    } else if (rows.ordinality()) {
      throw binder
          .unsupported(call.at(), "native_query WITH ORDINALITY")
          .withHint("Use row_number() OVER (ORDER BY …).");
    }
    QueryLevel level =
        new QueryLevel(environment.lateral(true), Scope.EMPTY, Leaf.Rows.single(binder.cluster));
    return named(
        nativeQuery(call, new ExpressionBinder(binder, level).bind(call.arguments())), call.name());
  }

  private Input nativeQuery(FunctionCall call, List<RexNode> arguments) {
    List<String> texts = arguments.stream().map(Rex::text).filter(Objects::nonNull).toList();
    if (arguments.size() != 2 || texts.size() != 2) {
      throw binder.error(
          ErrorCode.SYNTAX,
          call.at(),
          "native_query takes two strings: a source's name and a query in its own SQL.");
    }
    Name source = new Name(texts.get(0), false, call.at());
    return scan(
        binder.text.at(call.at(), () -> binder.tables.nativeQuery(source, texts.get(1))), false);
  }

  private Input alias(From.Aliased aliased, Environment environment) {
    Input input =
        aliased.from() instanceof From.Rows rows
            ? function(rows, aliased.alias(), environment)
            : bind(aliased.from(), environment);
    List<Scope.Field> fields = input.scope.fields();
    List<String> names = fields.stream().map(Scope.Field::name).toList();
    List<String> renamed = QueryBinder.renamed(binder, aliased.alias(), names, aliased.columns());
    Scope scope =
        new Scope(
            IntStream.range(0, fields.size())
                .mapToObj(i -> new Scope.Field(renamed.get(i), fields.get(i).value()))
                .toList(),
            List.of());
    Table table =
        aliased.from() instanceof From.TableName ? input.scope.ranges().get(0).table() : null;
    Scope named =
        scope
            .as(List.of(List.of(aliased.alias().text())), table)
            .withHidden(
                aliased.from() instanceof From.TableName
                    ? input.scope.hidden(List.of())
                    : List.of());
    // An alias renames neither the fields of a stored table's row nor a function's one value.
    boolean keepsRow =
        aliased.from() instanceof From.TableName name
            ? withQueries(name.parts(), environment).isEmpty()
            : aliased.from() instanceof From.Rows && input.scope.ranges().get(0).rowNames() == null;
    return new Input(
        input.rows,
        keepsRow ? named.withRowNames(input.scope.ranges().get(0).rowNames()) : named,
        input.order);
  }

  private static Input of(BoundRelation relation) {
    return new Input(relation.rel(), Scope.of(relation.rel(), relation.names()), relation.order());
  }

  private static Input named(Input input, String name) {
    return new Input(input.rows, input.scope.as(List.of(List.of(name)), null), input.order);
  }
}
