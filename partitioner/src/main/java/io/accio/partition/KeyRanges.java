package io.accio.partition;

import io.accio.catalog.Column;
import io.accio.catalog.JdbcTypes;
import io.accio.catalog.Table;
import io.accio.cost.Probe;
import io.accio.dialect.Templates;
import io.accio.source.Source;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Divides a table into equal ranges of its primary key's first column, if that is an integer. */
final class KeyRanges {
  private KeyRanges() {}

  static Optional<Split> of(Source source, Table table, int parts) {
    if (parts < 2 || table.primaryKey().isEmpty()) {
      return Optional.empty();
    }
    return table.columns().stream()
        .filter(column -> column.name().equals(table.primaryKey().get(0)) && isInteger(column))
        .findFirst()
        .flatMap(key -> split(source, table, source.syntax().identifier(key.name()), parts));
  }

  private static Optional<Split> split(Source source, Table table, String key, int parts) {
    String sql =
        "SELECT coalesce(min(%1$s), 0), coalesce(max(%1$s), 0) FROM %2$s"
            .formatted(key, table.from());
    try (Connection connection = source.connection()) {
      List<String> bounds =
          Probe.query(
                  connection,
                  sql,
                  row ->
                      bounds(
                          new BigInteger(row.getString(1)),
                          new BigInteger(row.getString(2)),
                          parts))
              .get(0);
      return bounds.isEmpty()
          ? Optional.empty()
          : Optional.of(Split.ranges("{0}." + Templates.escape(key), bounds));
    } catch (SQLException e) {
      // Most likely DDL holds a lock. One reader gives the same rows.
      return Optional.empty();
    }
  }

  private static List<String> bounds(BigInteger least, BigInteger greatest, int parts) {
    BigInteger span = greatest.subtract(least).add(BigInteger.ONE);
    return IntStream.range(1, parts)
        .mapToObj(part -> span.multiply(BigInteger.valueOf(part)).divide(BigInteger.valueOf(parts)))
        .filter(offset -> offset.signum() > 0)
        .distinct()
        .map(offset -> least.add(offset).toString())
        .toList();
  }

  private static boolean isInteger(Column column) {
    return column.read().equals(Column.AS_IT_IS)
        && !column.nullable()
        && (column.type().kind().isInteger() || column.type().equals(JdbcTypes.UNSIGNED_BIGINT));
  }
}
