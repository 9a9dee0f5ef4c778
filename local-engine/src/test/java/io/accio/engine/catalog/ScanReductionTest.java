package io.accio.engine.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.SourceConfig;
import io.accio.engine.store.Client;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Random queries give the same rows over the system tables as over whole copies of them. */
class ScanReductionTest {
  private static final int QUERIES = Integer.getInteger("reduction.queries", 40);

  private static final Map<String, String> COPIED =
      Map.of(
          "namespace", "oid, nspname",
          "class", "oid, relname, relnamespace, relnatts",
          "attribute", "attrelid, attname, attnum",
          "constraint", "conname, conrelid, confrelid, conkey, confkey",
          "index", "indexrelid, indrelid, indnatts");

  /** Each has the columns k, which holds a relation's oid, name and n. */
  private static final List<String> INPUTS =
      List.of(
          "SELECT oid AS k, relname AS name, relnatts AS n FROM @class",
          "SELECT attrelid AS k, attname AS name, attnum AS n FROM @attribute",
          "SELECT confrelid AS k, conname AS name, conkey[1] AS n FROM @constraint",
          "SELECT conrelid AS k, conname AS name, confkey[1] AS n FROM @constraint",
          "SELECT indrelid AS k, relname AS name, indnatts AS n FROM @index JOIN @class c ON c.oid = indexrelid",
          "SELECT c.oid AS k, nspname AS name, relnatts AS n FROM @namespace s LEFT JOIN @class c ON relnamespace = s.oid AND relname < 'c'");

  private static final List<String> CONDITIONS =
      List.of(
          "#.k = 'db.a'::regclass",
          "#.k IN ('db.a_b'::regclass, 'db.b_pkey'::regclass, 0)",
          "#.k <> 'db.a'::regclass",
          "#.k IS NULL",
          "pg_table_is_visible(#.k)",
          "#.name IN ('a', 'id', 'db', 'by_n')",
          "#.name NOT IN ('a', NULL)",
          "#.name LIKE 'a\\_%'",
          "#.name LIKE '_b'",
          "#.name LIKE 'a\\%%'",
          "#.name NOT LIKE 'p%'",
          "#.name ~ '^(a_b)$'",
          "#.name ~ '^(b)|y_n$'",
          "#.name ~ '^(db\\.x)?a'",
          "#.name ~ '^ab?_'",
          "#.name ~ '^(db.*)$'",
          "upper(#.name) = 'A'",
          "quote_ident(#.name) = '\"a%\"'",
          "CASE WHEN #.n = 1 THEN #.name = 'id' ELSE #.name = 'a' END",
          "#.n = 2");

  private static final List<String> SHAPES =
      List.of(
          "SELECT x.* FROM (%1$s) x WHERE %3$s",
          "SELECT x.* FROM (%1$s) x JOIN (%2$s) y ON x.k = y.k WHERE %3$s AND %4$s",
          "SELECT y.* FROM (%1$s) x LEFT JOIN (%2$s) y ON x.k = y.k AND %3$s WHERE %4$s",
          "SELECT x.k, x.name, y.n FROM (%1$s) x LEFT JOIN (%2$s) y ON x.k = y.k AND %4$s WHERE %3$s",
          "SELECT x.k, y.name, x.n FROM (%1$s) x FULL JOIN (%2$s) y ON x.k = y.k WHERE %3$s OR %4$s",
          "SELECT x.* FROM (%1$s) x WHERE x.k IN (SELECT k FROM (%2$s) y WHERE %4$s UNION ALL SELECT 1259)",
          "SELECT x.* FROM (%1$s) x WHERE NOT EXISTS (SELECT FROM (%2$s) y WHERE y.k = x.k AND %4$s) AND %3$s",
          "SELECT x.k, x.name, (SELECT count(*) FROM (%2$s) y WHERE y.k = x.k AND %4$s) AS n FROM (%1$s) x WHERE %3$s",
          "SELECT * FROM (SELECT * FROM (%1$s) z ORDER BY name, k, n LIMIT 30) x WHERE %3$s",
          "SELECT * FROM (SELECT k, name, count(*) OVER (PARTITION BY k) AS n FROM (%1$s) z) x WHERE %3$s",
          "SELECT * FROM (SELECT k, min(name) AS name, count(*) AS n FROM (%1$s) z GROUP BY ROLLUP (k)) x WHERE %3$s",
          "SELECT * FROM (%1$s UNION %2$s) x WHERE %3$s");

  private final Random random = new Random(17);

  @Test
  void leavesOutOnlyRowsThatCannotMatter() {
    Database source = PostgresServer.shared().createDatabase();
    source.execute(
        """
        CREATE SCHEMA x;
        CREATE TABLE a (id int PRIMARY KEY, n int);
        CREATE TABLE b (n int, id int PRIMARY KEY REFERENCES a);
        CREATE TABLE a_b (a int REFERENCES a, b int REFERENCES b, UNIQUE (a, b));
        CREATE TABLE "a%" (id int);
        CREATE TABLE x.a (id int REFERENCES b);
        CREATE INDEX by_n ON b (n)""");
    try (Client client = Client.open(SourceConfig.of("db", source.url()))) {
      // The copies must all exist before they are filled, as they list each other.
      COPIED.forEach(
          (table, columns) ->
              client.run(
                  "CREATE TABLE copy_%1$s AS SELECT %2$s FROM pg_%1$s LIMIT 0"
                      .formatted(table, columns)));
      COPIED.forEach(
          (table, columns) ->
              client.run(
                  "INSERT INTO copy_%1$s SELECT %2$s FROM pg_%1$s".formatted(table, columns)));
      client.run("SET search_path = db");
      int answered = 0;
      for (int i = 0; i < QUERIES; i++) {
        String query =
            pick(SHAPES)
                .formatted(pick(INPUTS), pick(INPUTS), condition("x", 2), condition("y", 2));
        List<String> expected = client.rows(query.replace("@", "copy_"));
        assertThat(client.rows(query.replace("@", "pg_")).stream().sorted().toList())
            .as(query)
            .isEqualTo(expected.stream().sorted().toList());
        answered += expected.isEmpty() ? 0 : 1;
      }
      assertThat(answered).isGreaterThan(QUERIES / 3);
    }
  }

  private String condition(String table, int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(6)) {
      case 1 -> "(" + condition(table, depth - 1) + " OR " + condition(table, depth - 1) + ")";
      case 2 -> "(" + condition(table, depth - 1) + " AND " + condition(table, depth - 1) + ")";
      case 3 -> "(NOT " + condition(table, depth - 1) + ")";
      default -> "(" + pick(CONDITIONS).replace("#", table) + ")";
    };
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
