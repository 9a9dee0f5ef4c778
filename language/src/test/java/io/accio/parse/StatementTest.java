package io.accio.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT ?, ?                                       | Select         | 2 | reads
          (VALUES (1)) UNION TABLE t;                       | Select         | 0 | reads
          /* explain */ WITH a AS (SELECT $3) TABLE a       | Select         | 3 | reads
          EXPLAIN (ANALYZE, VERBOSE off) SELECT ?           | Explain        | 1 | reads
          explain (select 1)                                | Explain        | 0 | reads
          EXPLAIN MATERIALIZED VIEW v                       | ExplainView    | 0 | reads
          SUBSCRIBE TO v AFTER 7 WITH (PROGRESS)            | Subscribe      | 0 | reads
          SHOW TIME ZONE                                    | Show           | 0 | reads
          SHOW ALL                                          | Show           | 0 | reads
          SHOW TABLES FROM a.b                              | ShowTables     | 0 | reads
          DESC a.b                                          | Describe       | 0 | reads
          SET SESSION strategy TO goo                       | Set            | 0 | neither
          RESET ALL                                         | Reset          | 0 | neither
          START TRANSACTION                                 | Begin          | 0 | neither
          CREATE MATERIALIZED VIEW v AS SELECT 1 WITH DATA  | CreateView     | 0 | changes
          REFRESH MATERIALIZED VIEW CONCURRENTLY v          | RefreshView    | 0 | changes
          CREATE OR REPLACE REPLICA OF a.b ORDER BY c       | CreateReplica  | 0 | changes
          REFRESH REPLICA OF a.b WHERE c > 1                | RefreshReplica | 0 | changes
          DROP REPLICA IF EXISTS OF a.b, a.c.d              | DropReplica    | 0 | changes
          CREATE TABLE t (a int PRIMARY KEY)                | CreateTable    | 0 | changes
          DROP TABLE t, u CASCADE                           | Drop           | 0 | changes
          INSERT INTO t (a) VALUES (?)                      | Insert         | 1 | changes
          UPDATE t SET a = ? WHERE b = ?                    | Update         | 2 | changes
          TRUNCATE "accio"."public"."t"                     | Truncate       | 0 | changes
          DELETE FROM t                                     | Delete         | 0 | changes
          """)
  void knowsEachKind(String sql, String kind, int parameters, String effect) {
    Statement statement = Statement.parse(sql);

    assertThat(statement.getClass().getSimpleName()).isEqualTo(kind);
    assertThat(statement.parameterCount()).isEqualTo(parameters);
    assertThat(statement instanceof Statement.Read).isEqualTo(effect.equals("reads"));
    assertThat(statement instanceof Statement.Change).isEqualTo(effect.equals("changes"));
  }

  /** A ^ marks where the error must point. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ^SELEC 1                                          | SYNTAX
          SELECT 1; ^SELECT 2                               | UNSUPPORTED
          EXPLAIN ^EXPLAIN SELECT 1                         | SYNTAX
          EXPLAIN (^COSTS) SELECT 1                         | UNSUPPORTED
          EXPLAIN ANALYZE ^DELETE FROM t                    | UNSUPPORTED
          EXPLAIN SELECT ^'open                             | SYNTAX
          ^SHOW DATABASES                                   | UNSUPPORTED
          SET TRANSACTION ^SNAPSHOT '1'                     | UNSUPPORTED
          COMMIT ^PREPARED 'a'                              | UNSUPPORTED
          BEGIN READ ONLY, ^;                               | SYNTAX
          DECLARE c ^SCROLL CURSOR FOR SELECT 1             | UNSUPPORTED
          DECLARE c CURSOR FOR ^DELETE FROM t               | SYNTAX
          FETCH ^BACKWARD 2 FROM c                          | UNSUPPORTED
          MOVE ^-1 IN c                                     | UNSUPPORTED
          DELETE FROM t ^WHERE CURRENT OF c                 | UNSUPPORTED
          INSERT INTO t ^DEFAULT VALUES                     | UNSUPPORTED
          REFRESH MATERIALIZED VIEW v ^WITH NO DATA         | UNSUPPORTED
          DROP TABLE accio.^shop.orders                     | NOT_ALLOWED
          ^LISTEN news                                      | UNSUPPORTED
          SET SESSION ^ROLE ana                             | UNSUPPORTED
          SET strategy ^FROM CURRENT                        | UNSUPPORTED
          SET strategy = -^goo                              | SYNTAX
          CREATE ^TEMP VIEW v AS SELECT 1                   | UNSUPPORTED
          ALTER TABLE t ^ADD c int                          | UNSUPPORTED
          INSERT INTO t TABLE u ON CONFLICT (^lower(a)) DO NOTHING | UNSUPPORTED
          PREPARE p AS ^DROP TABLE t                        | SYNTAX
          TRUNCATE ^public.a.b                              | NOT_ALLOWED
          SET strategy ^goo                                 | SYNTAX
          INSERT INTO ^shop.orders VALUES (1)               | NOT_ALLOWED
          CREATE MATERIALIZED VIEW v AS SELECT 1 + ^;       | SYNTAX
          REFRESH REPLICA OF a.b WHERE ^c = ?               | UNSUPPORTED
          SELECT 1 ^/* open                                 | SYNTAX
          """)
  void pointsAtWhatIsWrong(String marked, ErrorCode code) {
    AccioException failure =
        catchThrowableOfType(AccioException.class, () -> Statement.parse(marked.replace("^", "")));

    assertThat(failure.code()).isEqualTo(code);
    assertThat(failure.position().orElseThrow().offset()).isEqualTo(marked.indexOf('^'));
  }

  @ParameterizedTest
  @CsvSource({"SELECT ?", "SELECT {fn now()}", "\\dt"})
  void takesNothingOfJdbcOrTheShellInPostgresFlavor(String sql) {
    AccioException failure =
        catchThrowableOfType(
            AccioException.class, () -> Statement.parse(sql, SqlFlavor.POSTGRES, List.of()));

    assertThat(failure.code()).isEqualTo(ErrorCode.SYNTAX);
  }

  @Test
  void keepsTheTextThatTheStoreNeeds() {
    var view =
        (Statement.CreateView)
            Statement.parse("CREATE MATERIALIZED VIEW v AS\n  SELECT {d '2024-01-31'} WITH DATA;");
    var replica =
        (Statement.CreateReplica)
            Statement.parse(
                "CREATE REPLICA OF a.b PARTITION BY ( id / 10 , {fn year(day)}, {fn abs(n)})");

    assertThat(view.querySql()).isEqualTo("SELECT {d '2024-01-31'}");
    assertThat(replica.partitionBy())
        .extracting(Statement.Clause::sql)
        .containsExactly("id / 10", "{fn year(day)}", "{fn abs(n)}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SET search_path TO A, "B", 'c, d', e.f          | search_path     | a;B;c, d;e.f
          SET SCHEMA 'shop'                               | search_path     | shop
          SET app.limit = -1.5                            | app.limit       | -1.5
          SET NAMES 'UTF8'                                | client_encoding | UTF8
          SET NAMES                                       | client_encoding | ``
          SET SESSION TIME ZONE LOCAL                     | timezone        | ``
          SET TIME ZONE +2                                | timezone        | 2
          SET TIME ZONE INTERVAL '+05:30' HOUR TO MINUTE  | timezone        | INTERVAL '+05:30'
          SET TIME ZONE INTERVAL '-08:30' HOUR            | timezone        | -08
          """)
  void readsEachFormOfSet(String sql, String setting, String values) {
    var set = (Statement.Set) Statement.parse(sql);

    assertThat(set.setting().text()).isEqualTo(setting);
    assertThat(String.join(";", set.values())).isEqualTo(values);
  }
}
