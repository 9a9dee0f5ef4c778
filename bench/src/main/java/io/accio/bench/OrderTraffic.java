package io.accio.bench;

import static java.util.stream.Collectors.joining;

import io.accio.workload.TableDefinition;
import io.accio.workload.Workload;
import io.accio.workload.server.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;

/**
 * Transactions on TPC-H's orders and line items. Each removes the oldest orders and adds as many
 * under new keys and for other customers. The first three that it adds are made to count in Q3, Q5
 * and Q10, so that every transaction changes all three, and its first key shows in Q3.
 */
final class OrderTraffic implements AutoCloseable {
  static final int MARKED_ORDERS = 3;

  /** Of each 32 keys, TPC-H uses only the first 8. */
  private static final int KEY_STRIDE = 32;

  private static final int KEYS_USED = 8;

  private static final String FACTS =
      """
      SELECT (SELECT max(o_orderkey) FROM orders), (SELECT max(c_custkey) FROM customer),
        c_custkey, s_suppkey
      FROM customer JOIN supplier ON s_nationkey = c_nationkey
        JOIN nation ON n_nationkey = c_nationkey JOIN region ON r_regionkey = n_regionkey
      WHERE c_mktsegment = 'BUILDING' AND r_name = 'ASIA' LIMIT 1
      """;
  private static final String REPLACE =
      """
      WITH picked AS (
        SELECT k, row_number() OVER (ORDER BY k) AS n
        FROM (SELECT o_orderkey AS k FROM orders WHERE o_orderkey > ? ORDER BY 1 LIMIT ?) AS oldest),
      o AS (DELETE FROM orders WHERE o_orderkey = ANY (ARRAY(SELECT k FROM picked)) RETURNING *),
      l AS (DELETE FROM lineitem WHERE l_orderkey = ANY (ARRAY(SELECT k FROM picked)) RETURNING *),
      new_o AS (INSERT INTO orders SELECT %s FROM o JOIN picked ON k = o_orderkey ORDER BY k),
      new_l AS (INSERT INTO lineitem SELECT %s FROM l JOIN picked ON k = l_orderkey ORDER BY k)
      SELECT min(k), max(k), 2 * (count(*) + (SELECT count(*) FROM l)) FROM picked
      """;
  private static final String UPDATE =
      """
      WITH o AS (
        UPDATE orders SET o_custkey = o_custkey %% %s + 1 WHERE o_orderkey = ANY (?) RETURNING *),
      l AS (
        UPDATE lineitem SET l_extendedprice = l_extendedprice + 1
        WHERE l_orderkey = ANY (ARRAY(SELECT o_orderkey FROM o)) RETURNING 1)
      SELECT (SELECT count(*) FROM o) + (SELECT count(*) FROM l)
      """;

  private final Connection connection;
  private final PreparedStatement replace;
  private final PreparedStatement update;
  private final SplittableRandom random = new SplittableRandom(1);
  private final long span;
  private long lastRemoved;

  /**
   * A transaction that has been committed.
   *
   * @param mark a key that it adds to Q3, above those of all earlier ones
   * @param nanoTime when its COMMIT was sent
   */
  record Commit(long mark, long changes, long nanoTime) {}

  OrderTraffic(Workload workload, Database database) throws SQLException {
    List<String> facts =
        database.query(FACTS).get(0).stream().map(Objects::requireNonNull).toList();
    span = (Long.parseLong(facts.get(0)) / KEY_STRIDE + 1) * KEY_STRIDE;
    String marked = "CASE WHEN n <= " + MARKED_ORDERS + " THEN %s ELSE %s END";
    Map<String, String> changed =
        Map.of(
            "o_orderkey", "k + " + span,
            "o_custkey", marked.formatted(facts.get(2), "o_custkey % " + facts.get(1) + " + 1"),
            "o_orderdate",
                marked.formatted("date '1995-03-01' - 240 * (n::int - 1)", "o_orderdate"),
            "l_orderkey", "k + " + span,
            "l_suppkey", marked.formatted(facts.get(3), "l_suppkey"),
            "l_shipdate", marked.formatted("date '1995-04-01'", "l_shipdate"),
            "l_returnflag", marked.formatted("'R'", "l_returnflag"));
    connection = database.connect();
    connection.setAutoCommit(false);
    replace =
        connection.prepareStatement(
            REPLACE.formatted(
                values(workload, "orders", changed), values(workload, "lineitem", changed)));
    update = connection.prepareStatement(UPDATE.formatted(facts.get(1)));
  }

  /** Removes so many orders with their line items, and adds as many. */
  Commit replace(int orders) throws SQLException {
    return commit(orders, 0);
  }

  /** Updates so many orders anywhere in the table with their line items, beside the marked ones. */
  Commit updateAtRandom(int orders) throws SQLException {
    Object[] keys =
        random
            .longs(orders, lastRemoved / KEY_STRIDE + 1, (lastRemoved + span) / KEY_STRIDE)
            .mapToObj(block -> block * KEY_STRIDE + random.nextInt(1, KEYS_USED))
            .toArray();
    update.setArray(1, connection.createArrayOf("bigint", keys));
    try (ResultSet row = update.executeQuery()) {
      row.next();
      return commit(MARKED_ORDERS, row.getLong(1));
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private Commit commit(int replaced, long updates) throws SQLException {
    replace.setLong(1, lastRemoved);
    replace.setInt(2, replaced);
    try (ResultSet row = replace.executeQuery()) {
      row.next();
      lastRemoved = row.getLong(2);
      Commit commit =
          new Commit(row.getLong(1) + span, row.getLong(3) + updates, System.nanoTime());
      connection.commit();
      return commit;
    }
  }

  private static String values(Workload workload, String table, Map<String, String> changed) {
    return workload.tables().stream()
        .filter(definition -> definition.name().equals(table))
        .flatMap(definition -> definition.columns().stream())
        .map(TableDefinition.Column::name)
        .map(column -> changed.getOrDefault(column, column))
        .collect(joining(", "));
  }
}
