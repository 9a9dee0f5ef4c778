package io.accio.engine.meaning.random;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes one random SELECT. */
final class Select {
  private final Queries queries;
  private final Dice dice;
  private final List<Value> outer;
  private final boolean top;
  private final List<Value> columns;
  private final String fromAndWhere;

  Select(Queries queries, List<Value> outer, boolean top) {
    this.queries = queries;
    this.dice = queries.dice;
    this.outer = outer;
    this.top = top;
    From from = From.of(queries, outer);
    this.columns = from.columns();
    List<String> conditions = new ArrayList<>();
    if (!outer.isEmpty() && dice.percent(75)) {
      queries.covers("clause correlation");
      conditions.add(Draft.replaceable(Family.BOOL, "true", From.link(dice, columns, outer)));
    }
    if (queries.hasIndexes() && dice.percent(conditions.isEmpty() ? 55 : 10)) {
      queries.covers("clause condition for an index");
      conditions.add(
          Draft.replaceable(Family.BOOL, "true", SpreadValues.probe(dice, dice.pick(columns))));
    }
    while (dice.percent(conditions.isEmpty() ? 55 : 20)) {
      conditions.add(over(columns).condition(2));
    }
    this.fromAndWhere =
        " FROM "
            + from.sql()
            + (conditions.isEmpty()
                ? ""
                : Draft.optional(" WHERE " + String.join(" AND ", conditions)));
  }

  /** A SELECT with columns of these families; of any if there are none. */
  Rows any(List<Family> families) {
    int roll = dice.between(1, 100);
    if (roll <= 26) {
      return grouped(families);
    } else if (roll <= 36) {
      return windowed(families);
    } else if (roll <= 43) {
      queries.covers("clause DISTINCT");
      Rows rows = rows("SELECT DISTINCT ", items(over(columns), families, List.of()), "");
      return new Rows(rows.sql(), rows.families(), true, false);
    }
    return roll <= 47 ? distinctOn(families) : plain(families);
  }

  Rows plain(List<Family> families) {
    return rows("SELECT ", items(over(columns), families, List.of()), "");
  }

  Rows oneGroup(Family family) {
    Expressions arguments = new Expressions(queries, columns);
    Value aggregate = arguments.aggregate("", family);
    Expressions results = new Expressions(queries, List.of(aggregate), List.of());
    return rows(
        "SELECT ",
        items(results, List.of(family), List.of(aggregate)),
        " GROUP BY ()" + (dice.percent(15) ? " HAVING " + results.condition(1) : ""));
  }

  private Rows grouped(List<Family> families) {
    Expressions arguments = new Expressions(queries, columns);
    boolean sets = dice.percent(18);
    List<Value> keys =
        dice
            .several(
                sets ? 1 : 0,
                sets ? 3 : 2,
                () -> sets || dice.percent(75) ? dice.pick(columns) : computedKey())
            .stream()
            .distinct()
            .toList();
    List<Value> results =
        new ArrayList<>(
            dice.several(
                1,
                3,
                () -> arguments.aggregate("", families.isEmpty() ? null : dice.pick(families))));
    keys.forEach(key -> results.add(key.respelled()));
    String list = keys.stream().map(Value::sql).collect(joining(", "));
    String clause = keys.isEmpty() ? "()" : list;
    // PostgreSQL 15 fails to null such a key in the totals, where 18 agrees with us.
    boolean misjudged =
        keys.stream().anyMatch(key -> key.family() == Family.CITEXT && !key.isColumn());
    if (sets && !misjudged) {
      String form =
          dice.oneOf(
              "ROLLUP (%1$s)",
              "CUBE (%1$s)",
              "GROUPING SETS ((%1$s), (%2$s))",
              "%2$s, ROLLUP (%1$s)",
              "GROUPING SETS ((%1$s), (), ())");
      clause = form.formatted(list, keys.get(0).sql());
      results.add(new Value("grouping(" + list + ")", Family.INT));
    }
    queries.covers(sets && !misjudged ? "clause grouping sets" : "clause GROUP BY");
    Expressions after =
        new Expressions(
            queries,
            results,
            keys.stream().filter(key -> key.isColumn() && !key.family().hasSpellings()).toList());
    String having = dice.percent(25) ? Draft.optional(" HAVING " + after.condition(1)) : "";
    boolean implied = keys.isEmpty() && families.isEmpty();
    return rows(
        "SELECT ",
        items(after, families, results),
        (implied ? "" : " GROUP BY " + clause) + having);
  }

  /** A bare number would be taken for a position. */
  private Value computedKey() {
    Value key = new Expressions(queries, columns, List.of()).any(1);
    return new Draft(key.sql()).sql().contains(".c") && !key.sql().contains("SELECT")
        ? key
        : dice.pick(columns);
  }

  /**
   * Rows that tie in a window's order must be alike in all that the query shows of them, so only
   * the columns that it sorts by are used beside a function that tells ties apart.
   */
  private Rows windowed(List<Family> families) {
    List<Value> shown = dice.several(1, 3, () -> dice.pick(columns).respelled());
    Expressions arguments = new Expressions(queries, shown);
    List<Value> functions =
        new ArrayList<>(dice.several(0, 2, () -> overPeers(new Expressions(queries, columns))));
    if (functions.isEmpty()) {
      String window =
          partition(shown)
              + "ORDER BY "
              + shown.stream().map(key -> key.sql() + queries.direction()).collect(joining(", "));
      functions.add(overRows(arguments, window));
    }
    return rows(
        "SELECT ",
        items(new Expressions(queries, Value.both(shown, functions), shown), families, functions),
        "");
  }

  private Value overPeers(Expressions arguments) {
    Value key = dice.pick(columns);
    String window = partition(columns) + "ORDER BY " + key.sql() + queries.direction();
    if (dice.percent(35)) {
      String function = dice.oneOf("rank", "dense_rank", "percent_rank", "cume_dist");
      queries.covers("window " + function);
      return new Value(
          "(" + function + "() OVER (" + window + "))",
          function.matches("rank|dense_rank") ? Family.BIG : Family.FLOAT);
    }
    String frame =
        dice.oneOf(
            "",
            "",
            " GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW",
            " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING EXCLUDE GROUP",
            key.family() == Family.NUM || Family.BIG.admits(key.family())
                ? " RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING"
                : "");
    return arguments.aggregate(
        " OVER (" + (dice.percent(35) ? partition(columns) : window + frame) + ")", null);
  }

  private Value overRows(Expressions arguments, String window) {
    String frame =
        dice.oneOf(
            " ROWS 1 PRECEDING",
            " ROWS BETWEEN 1 FOLLOWING AND 3 FOLLOWING",
            " ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING");
    if (dice.percent(30)) {
      return arguments.aggregate(" OVER (" + window + frame + ")", null);
    }
    String function =
        dice.oneOf(
            "row_number()",
            "row_number()",
            "ntile(3)",
            "lag(%s)",
            "lead(%s, 2)",
            "lag(%1$s, 1, %1$s)",
            "first_value(%s)",
            "last_value(%s)",
            "nth_value(%s, 2)");
    queries.covers("window " + function);
    Value argument = arguments.any(1);
    return new Value(
        "("
            + function.formatted(argument.sql())
            + " OVER ("
            + window
            + (dice.percent(40) ? frame : "")
            + "))",
        function.contains("%") ? argument.family() : Family.BIG);
  }

  private String partition(List<Value> keys) {
    return dice.percent(55) ? "PARTITION BY " + dice.pick(keys).sql() + " " : "";
  }

  private Rows distinctOn(List<Family> families) {
    queries.covers("clause DISTINCT ON");
    List<Value> items = items(over(columns), families, List.of());
    String order =
        IntStream.rangeClosed(1, items.size())
            .mapToObj(position -> position + queries.direction())
            .collect(joining(", "));
    Rows rows = rows("SELECT DISTINCT ON (1) ", items, " ORDER BY " + order);
    return new Rows(rows.sql(), rows.families(), true, true);
  }

  private List<Value> items(Expressions expressions, List<Family> families, List<Value> preferred) {
    if (families.isEmpty()) {
      return Value.both(
          preferred,
          dice.several(
              preferred.isEmpty() ? 1 : 0, preferred.isEmpty() ? 4 : 1, () -> expressions.any(2)));
    }
    return families.stream().map(family -> new Value(expressions.of(family, 2), family)).toList();
  }

  /** The outermost query leaves some columns for the database to name. */
  private Rows rows(String start, List<Value> items, String end) {
    String list =
        IntStream.range(0, items.size())
            .mapToObj(
                i ->
                    Draft.replaceable("", items.get(i).family().nullConstant(), items.get(i).sql())
                        + (top && dice.percent(50) ? "" : " AS c" + i))
            .collect(joining(", "));
    return new Rows(
        start + list + fromAndWhere + end,
        items.stream().map(Value::family).toList(),
        false,
        false);
  }

  private Expressions over(List<Value> own) {
    return new Expressions(
        queries, dice.percent(30) ? Value.both(own, outer) : own, Value.both(own, outer));
  }
}
