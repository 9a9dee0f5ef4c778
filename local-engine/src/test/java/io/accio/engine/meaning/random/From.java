package io.accio.engine.meaning.random;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** A random FROM clause and the columns that it brings in. */
record From(String sql, List<Value> columns) {
  static From of(Queries queries, List<Value> outer) {
    From from = item(queries, outer, "");
    while (queries.hasRoom() && queries.dice.percent(42)) {
      from = from.joined(queries, outer);
    }
    return from;
  }

  /** An equality between a column of each side, as most joins have. */
  static String link(Dice dice, List<Value> left, List<Value> right) {
    List<String> equalities =
        left.stream()
            .flatMap(
                one ->
                    right.stream()
                        .filter(
                            other ->
                                one.family().admits(other.family())
                                    || other.family().admits(one.family()))
                        .map(other -> one.sql() + " = " + other.sql()))
            .toList();
    return equalities.isEmpty() ? "true" : dice.pick(equalities);
  }

  private From joined(Queries queries, List<Value> outer) {
    Dice dice = queries.dice;
    String kind =
        dice.oneOf(
            "JOIN",
            "JOIN",
            "JOIN",
            "JOIN",
            "LEFT JOIN",
            "LEFT JOIN",
            "LEFT JOIN",
            "RIGHT JOIN",
            "FULL JOIN",
            "CROSS JOIN");
    boolean lateral = !kind.startsWith("RIGHT") && !kind.startsWith("FULL") && dice.percent(12);
    queries.covers("clause " + kind + (lateral ? " LATERAL" : ""));
    From right =
        lateral ? item(queries, Value.both(outer, columns), "LATERAL ") : item(queries, outer, "");
    if (!lateral && queries.hasRoom() && dice.percent(8)) {
      From inner = right.joined(queries, outer);
      right = new From("(" + inner.sql + ")", inner.columns);
    }
    List<Value> all = Value.both(columns, right.columns);
    Expressions expressions =
        new Expressions(
            queries, kind.startsWith("FULL") || dice.percent(85) ? all : Value.both(all, outer));
    String on = "";
    if (!kind.startsWith("CROSS")) {
      on =
          " ON "
              + (kind.startsWith("FULL") || dice.percent(85)
                  ? link(dice, columns, right.columns)
                  : expressions.condition(1));
      on += dice.percent(10) ? Draft.optional(" AND " + link(dice, columns, right.columns)) : "";
      // Accio has no sub-query in a full join's condition.
      on +=
          dice.percent(25)
              ? Draft.optional(
                  " AND "
                      + (kind.startsWith("FULL")
                          ? dice.pick(all).sql() + " IS NOT NULL"
                          : expressions.condition(1)))
              : "";
    }
    return new From(sql + Draft.optional(" " + kind + " " + right.sql + on), all);
  }

  private static From item(Queries queries, List<Value> outer, String prefix) {
    Dice dice = queries.dice;
    String alias = queries.alias();
    Rows rows;
    if (dice.percent(prefix.isEmpty() ? 1 : 15)) {
      rows = function(queries, outer);
    } else if (dice.percent(2)) {
      rows = values(queries);
    } else if (!prefix.isEmpty() || (queries.hasRoom() && dice.percent(22))) {
      queries.covers("clause sub-query in FROM");
      Rows inner = queries.nested(outer, List.of());
      rows = inner.with("(" + inner.sql() + ")");
    } else {
      rows = queries.table();
      return new From(rows.sql() + " " + alias, rows.columns(alias));
    }
    String names =
        IntStream.range(0, rows.families().size()).mapToObj(i -> "c" + i).collect(joining(", "));
    return new From(prefix + rows.sql() + " " + alias + " (" + names + ")", rows.columns(alias));
  }

  private static Rows function(Queries queries, List<Value> outer) {
    queries.covers("clause function in FROM");
    Expressions expressions = new Expressions(queries, outer);
    String sql =
        queries.dice.percent(50)
            ? "generate_series(0, " + expressions.of(Family.BIG, 0) + " % 4)"
            : "unnest(" + expressions.of(Family.ARRAY, 0) + ")";
    return new Rows(sql, List.of(Family.BIG), false, false);
  }

  private static Rows values(Queries queries) {
    queries.covers("clause VALUES");
    Dice dice = queries.dice;
    Family family = new Expressions(queries, List.of()).family();
    List<String> rows =
        dice.several(
            1, 4, () -> "(" + Family.BIG.constant(dice) + ", " + family.constant(dice) + ")");
    return new Rows(
        "(VALUES " + String.join(", ", rows) + ")", List.of(Family.BIG, family), false, false);
  }
}
