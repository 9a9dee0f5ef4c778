package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.config.ErrorCode;
import io.accio.core.bind.FromBinder.Input;
import io.accio.function.Signature;
import io.accio.parse.Expression.FunctionCall;
import io.accio.parse.From;
import io.accio.parse.Name;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Binds a function in a FROM clause. One that gives rows as values has their fields as columns. */
final class FunctionScanBinder {
  private final Binder binder;
  private final FunctionCall call;
  private final boolean ordinality;
  private final QueryLevel level;
  private final ExpressionBinder expressions;

  FunctionScanBinder(Binder binder, From.Rows rows, Environment environment) {
    this.binder = binder;
    this.call = rows.call();
    this.ordinality = rows.ordinality();
    this.level =
        new QueryLevel(environment.lateral(true), Scope.EMPTY, Leaf.Rows.single(binder.cluster));
    this.expressions = new ExpressionBinder(binder, level);
  }

  /** A function whose one column has no name of its own is named by the alias, if there is one. */
  Input bind(@Nullable Name alias) {
    RelNode values = CallKinds.returnsSet(call) ? series(expressions.setCall(call)) : oneRow();
    RexNode value = Rex.column(values, 0);
    if (RowValues.isRow(value)) {
      return input(values, binder.rows.fields(value), CalciteTypes.of(value).labels(), false);
    }
    String name = ownColumnName().orElse(alias == null ? call.name() : alias.text());
    return input(values, List.of(value), List.of(name), !ordinality);
  }

  private Optional<String> ownColumnName() {
    return call.name().contains("_array_elements")
        ? Optional.of("value")
        : Optional.of("relid").filter(name -> call.name().equals("pg_partition_ancestors"));
  }

  /** A call with a column definition list. */
  Input bindDefined(List<From.Definition> definitions) {
    List<RexNode> arguments = expressions.bind(call.arguments());
    Signature open = binder.text.at(call.at(), () -> binder.typing.resolve(call.name(), arguments));
    if (open.result().kind() == Kind.ROW && open.result().name().isEmpty()) {
      throw binder
          .unsupported(call.at(), "A column definition list for " + call.name())
          .withHint("Name its columns without their types.");
    } else if (!needsDefinitions(open)) {
      throw binder.error(
          ErrorCode.SYNTAX, call.at(), call.name() + " takes no types for its columns.");
    }
    List<String> names = names(definitions);
    SqlType type =
        SqlType.recordOf(
            names, definitions.stream().map(each -> asRead(each.type().type())).toList());
    Signature defined =
        new Signature(
            open.name(), open.parameters(), type, open.role(), open.strict(), open.deterministic());
    RelNode values =
        series(binder.text.at(call.at(), () -> binder.typing.call(defined, arguments)));
    List<RexNode> columns = new ArrayList<>();
    for (From.Definition definition : definitions) {
      RexNode field = binder.rows.field(Rex.column(values, 0), columns.size());
      columns.add(
          new CastBinder(binder, expressions)
              .cast(field, definition.type(), definition.name().at()));
    }
    return input(values, columns, names, false);
  }

  /** Whether only the query can say which columns the function gives. */
  static boolean needsDefinitions(Signature signature) {
    return signature.result().equals(SqlType.recordOf(List.of(), List.of()));
  }

  /** Most types are read as text and then cast, which follows the session's settings. */
  private static SqlType asRead(SqlType type) {
    return switch (type.kind()) {
      case TEXT, CHAR, JSON, JSONB -> type;
      case ARRAY -> SqlType.arrayOf(asRead(type.elementType()));
      default -> SqlType.TEXT;
    };
  }

  private List<String> names(List<From.Definition> definitions) {
    Set<String> seen = new HashSet<>();
    for (From.Definition definition : definitions) {
      Name name = definition.name();
      if (!seen.add(name.text())) {
        throw binder.error(
            ErrorCode.DUPLICATE_COLUMN, name.at(), "The column " + name + " is defined twice.");
      }
    }
    return definitions.stream().map(definition -> definition.name().text()).toList();
  }

  private RelNode series(RexNode bound) {
    if (ordinality && call.name().equals("generate_series")) {
      throw binder
          .unsupported(call.at(), "generate_series WITH ORDINALITY")
          .withHint("Use row_number() OVER (ORDER BY …).");
    } else if (Rel.width(level.rows()) == 0) {
      return new Leaf.Series(binder.cluster, bound, ordinality);
    } else if (ordinality) {
      throw binder.unsupported(call.at(), "WITH ORDINALITY of a sub-query's value");
    }
    // The arguments hold sub-queries, whose values are columns of the level.
    RexNode value = new SubqueryBinder(binder, level).expand(bound);
    return Rel.project(level.rows(), List.of(value));
  }

  private RelNode oneRow() {
    RexNode value = binder.typing.settle(expressions.bind(call));
    return Rel.project(level.rows(), ordinality ? List.of(value, Rex.bigint(1)) : List.of(value));
  }

  private Input input(RelNode values, List<RexNode> fields, List<String> labels, boolean scalar) {
    List<RexNode> columns = new ArrayList<>(fields);
    List<String> names = new ArrayList<>(labels);
    if (ordinality) {
      columns.add(Rex.column(values, 1));
      names.add("ordinality");
    }
    RelNode rows = Rel.project(values, columns);
    Scope scope = Scope.of(rows, names).as(List.of(List.of(call.name())), null);
    return new Input(rows, scalar ? scope.withRowNames(null) : scope, List.of());
  }
}
