package io.accio.transfer.mariadb;

import io.accio.catalog.Table;
import io.accio.source.jdbc.ResultSets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells which tables a snapshot covers: InnoDB's, and those that never change. */
final class MariaDbEngines {
  /** Some engines have transactions and still no snapshot, as their rows are on another server. */
  private static final String WITHOUT_SNAPSHOTS =
      "SELECT table_name FROM information_schema.tables WHERE engine NOT IN ('InnoDB', 'SEQUENCE')";

  private static final String OF_USERS =
      "table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')";

  /** The definition is empty for an account that may not see it. */
  private static final String VIEWS =
      "SELECT table_name, view_definition FROM information_schema.views WHERE " + OF_USERS;

  private record Definition(String name, String sql) {}

  private MariaDbEngines() {}

  /** For a view or a native query this goes by the names in its text, and errs on the safe side. */
  static boolean mayLackSnapshot(Connection connection, Table table) throws SQLException {
    if (table.form() == Table.Form.TABLE) {
      return !ResultSets.strings(
              connection,
              WITHOUT_SNAPSHOTS + " AND table_schema = ? AND table_name = ?",
              table.schema(),
              table.name())
          .isEmpty();
    }
    Set<String> suspects =
        new HashSet<>(ResultSets.strings(connection, WITHOUT_SNAPSHOTS + " AND " + OF_USERS));
    if (suspects.isEmpty()) {
      return false;
    }
    List<Definition> views =
        ResultSets.query(
            connection, VIEWS, row -> new Definition(row.getString(1), row.getString(2)));
    for (int known = 0; known < suspects.size(); ) {
      known = suspects.size();
      for (Definition view : views) {
        if (view.sql().isEmpty() || mentions(view.sql(), suspects)) {
          suspects.add(view.name());
        }
      }
    }
    return table.form() == Table.Form.NATIVE_QUERY
        ? mentions(table.from(), suspects)
        : suspects.contains(table.name());
  }

  private static boolean mentions(String sql, Set<String> names) {
    return names.stream()
        .anyMatch(
            name ->
                Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                    .matcher(sql.replace("``", "`"))
                    .find());
  }
}
