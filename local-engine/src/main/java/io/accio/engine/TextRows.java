package io.accio.engine;

import io.accio.core.PlanColumn;
import io.accio.engine.query.QueryOptions;
import io.accio.parse.Expression;
import io.accio.parse.Expression.Literal;
import io.accio.parse.From;
import io.accio.parse.Name;
import io.accio.parse.Query;
import io.accio.parse.QueryText;
import io.accio.parse.Statement;
import io.accio.store.Namespace;
import io.accio.store.view.SchemaChanges;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a few rows of text an answer like any other, by way of a query that reads no source. */
final class TextRows {
  private TextRows() {}

  static Outcome answer(
      String command, List<String> columns, List<List<String>> rows, StatementContext context) {
    return new Outcome.Result(
        runner(context).query(query(columns, rows), List.of()), false, command, false);
  }

  static List<PlanColumn> columns(List<String> names, StatementContext context) {
    return runner(context).describe(query(names, List.of())).columns();
  }

  private static QueryRunner runner(StatementContext context) {
    return context
        .accio()
        .queries(
            new Namespace(),
            SchemaChanges.NONE,
            null,
            null,
            QueryOptions.DEFAULT,
            context.cancellation());
  }

  /** A query that gives just these rows, in their order. Each value is its type's text. */
  static Statement.Select query(
      List<String> names, List<SqlType> types, List<List<@Nullable String>> rows) {
    List<List<Expression>> values = new ArrayList<>();
    // VALUES needs a row, even for an answer that has none.
    for (int place = 0; place < Math.max(1, rows.size()); place++) {
      List<Expression> row = new ArrayList<>(List.of(number(place)));
      for (int i = 0; i < types.size(); i++) {
        row.add(new Literal(types.get(i), rows.isEmpty() ? null : rows.get(place).get(i), 0));
      }
      values.add(row);
    }
    List<Query.Item> items = new ArrayList<>();
    for (String name : names) {
      items.add(new Query.Item(column(items.size() + 2), name(name)));
    }
    From table =
        new From.Aliased(
            new From.Derived(Query.of(new Query.Values(values, 0)), false), name("t"), List.of());
    Query.Select select =
        new Query.Select(false, List.of(), items, List.of(table), null, null, null, Map.of(), 0);
    List<Query.Order> order = List.of(new Query.Order(column(1), false, false));
    return new Statement.Select(
        new QueryText("VALUES"),
        new Query(List.of(), false, select, order, number(rows.size()), null, false),
        0);
  }

  private static Statement.Select query(List<String> names, List<List<String>> rows) {
    List<List<@Nullable String>> copies = new ArrayList<>();
    rows.forEach(row -> copies.add(new ArrayList<>(row)));
    return query(names, Collections.nCopies(names.size(), SqlType.TEXT), copies);
  }

  private static Expression column(int position) {
    return new Expression.ColumnName(List.of(name("t"), name("column" + position)), 0);
  }

  private static Expression number(int value) {
    return new Literal(SqlType.INTEGER, Integer.toString(value), 0);
  }

  private static Name name(String text) {
    return new Name(text, true, 0);
  }
}
