package io.accio.sql;

import io.accio.sql.Fragment.Binding;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A SELECT under construction. An operator joins it if its clause is still to come. */
final class Select {
  /**
   * Stands for a line break until the statement is whole. No name or constant holds this character,
   * so indenting a sub-query cannot change a user's text.
   */
  static final String BREAK = "\0";

  /** The clauses in the order in which they take effect. */
  enum Stage {
    ROWS,
    GROUPED,
    WINDOWED,
    ORDERED
  }

  List<Fragment> columns = new ArrayList<>();
  Stage stage = Stage.ROWS;
  String from = "";
  int tables;
  final List<Fragment> where = new ArrayList<>();
  String groupBy = "";
  final List<Fragment> having = new ArrayList<>();
  String orderBy = "";
  String limit = "";

  /** Whether it aggregates with no GROUP BY, which only an aggregate in its select list can say. */
  boolean oneGroup;

  boolean distinct;

  static Select from(String item, List<Fragment> columns) {
    Select select = new Select();
    select.from = item;
    select.tables = 1;
    select.columns = columns;
    return select;
  }

  static String nested(String query) {
    return "(" + (BREAK + query).replace(BREAK, BREAK + "  ") + ")";
  }

  static String allOf(List<Fragment> conditions, String separator) {
    return conditions.size() == 1
        ? conditions.get(0).text()
        : conditions.stream()
            .map(condition -> condition.atLeast(Binding.AND))
            .collect(Collectors.joining(separator + "AND "));
  }

  /** Whether it is no more than a FROM and a WHERE clause. */
  boolean isJoinable() {
    return stage == Stage.ROWS && tables > 0;
  }

  String text(List<String> items) {
    String list =
        items.isEmpty() ? (oneGroup ? "count(*)" : "1") + " AS present" : String.join(", ", items);
    boolean wide = list.length() > 90 && items.size() > 1;
    return (distinct ? "SELECT DISTINCT" : "SELECT")
        + (wide ? BREAK + "  " + String.join("," + BREAK + "  ", items) : " " + list)
        + clause("FROM ", from)
        + clause("WHERE ", where.isEmpty() ? "" : listed(where))
        + clause("GROUP BY ", groupBy)
        + clause("HAVING ", having.isEmpty() ? "" : listed(having))
        + clause("ORDER BY ", orderBy)
        + clause("", limit);
  }

  private static String listed(List<Fragment> conditions) {
    return conditions.size() == 1
        ? conditions.get(0).text()
        : allOf(conditions, BREAK).replace(BREAK, BREAK + "  ");
  }

  private static String clause(String keywords, String body) {
    return body.isEmpty() ? "" : BREAK + keywords + body;
  }
}
