package io.accio.engine;

import static java.util.stream.Collectors.joining;

import io.accio.core.PlanColumn;
import io.accio.parse.Keywords;
import io.accio.parse.Statement;
import io.accio.store.Namespace;
import io.accio.store.view.SchemaChanges;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a few rows of text an answer like any other, by way of a query that reads no source. */
final class TextRows {
  private TextRows() {}

  static Outcome answer(
      String command, List<String> columns, List<List<String>> rows, StatementContext context) {
    List<@Nullable Object> values = new ArrayList<>();
    rows.forEach(values::addAll);
    return new Outcome.Result(
        runner(context).query(query(columns, rows.size()), values), false, command, false);
  }

  static List<PlanColumn> columns(List<String> names, StatementContext context) {
    return runner(context).describe(query(names, 1)).columns();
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

  private static Statement.Select query(List<String> columns, int rows) {
    String names = columns.stream().map(Keywords::quote).collect(joining(", "));
    String values =
        IntStream.range(0, rows)
            .mapToObj(place -> "(" + place + ", ?::text".repeat(columns.size()) + ")")
            .collect(joining(", "));
    // VALUES needs a row, even for an answer that has none.
    String some = rows > 0 ? values : "(0" + ", ''::text".repeat(columns.size()) + ")";
    return Statement.Select.parse(
        "SELECT %s FROM (VALUES %s) AS t (place, %s) ORDER BY place LIMIT %s"
            .formatted(names, some, names, rows));
  }
}
