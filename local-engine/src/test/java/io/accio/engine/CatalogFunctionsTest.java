package io.accio.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.core.Pushdown;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The catalog's functions describe Accio's objects as they are now, and never a source's. Their
 * values are compared with PostgreSQL's in {@code catalog-types.sql}.
 */
class CatalogFunctionsTest {
  private static Accio accio;

  @BeforeAll
  static void open() {
    Database shop = PostgresServer.shared().createDatabase();
    shop.execute(
        "CREATE TABLE item (id int, blob oid, kind regclass, writer xid, label name, keys int2vector)",
        "INSERT INTO item VALUES (23, 23, 'item', '7', 'a', '1 2'), (25, 4294967295, 'pg_am', '8', 'b', '')");
    accio = Accio.open(Configuration.ofUrls(Map.of("shop", shop.url())));
  }

  @AfterAll
  static void close() {
    accio.close();
  }

  @Test
  void noSourceIsSentThem() {
    String sql =
        "SELECT format_type(id, NULL), 'shop.item'::regclass FROM shop.item"
            + " WHERE pg_type_is_visible(id) AND id::regtype = 'int4'::regtype";
    try (QueryResult result = accio.query(sql)) {
      assertThat(texts(result)).containsExactly("integer|shop.item");
      assertThat(result.plan().pushdowns())
          .map(Pushdown::sql)
          .isNotEmpty()
          .noneMatch(sent -> sent.matches("(?s).*(format_type|visible|regclass|regtype).*"));
    }
  }

  @Test
  void aSourcesOwnColumnsKeepTheirMeaning() {
    try (Session session = accio.session()) {
      assertThat(query(session, "SELECT * FROM shop.item WHERE writer = '8'::xid"))
          .containsExactly("25|4294967295|pg_am|8|b|");
      assertThat(
              query(
                  session,
                  "SELECT kind, keys FROM shop.item WHERE blob = id::oid AND blob = 23::oid"
                      + " AND blob::bigint < 24 AND blob::oid = '23' AND label = 'a'::name"))
          .containsExactly("item|1 2");
      assertThat(query(session, "SELECT typname FROM shop.item JOIN pg_type t ON t.oid = blob"))
          .containsExactly("int4");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 FROM shop.item WHERE kind = 'shop.item'::regclass",
        "SELECT pg_get_viewdef(blob) FROM shop.item",
        "SELECT blob::regclass FROM shop.item",
        "SELECT kind::regclass::oid FROM shop.item",
        "CREATE MATERIALIZED VIEW frozen AS SELECT format_type(id, NULL) FROM shop.item",
        "CREATE MATERIALIZED VIEW frozen AS SELECT 'shop.item'::regclass::oid",
        "CREATE TABLE frozen (kind regclass)",
        "CREATE TABLE frozen AS SELECT ARRAY['shop.item'::regclass]",
        "SELECT DISTINCT oid::regproc FROM pg_proc"
      })
  void whatCouldMisleadIsRefused(String sql) {
    try (Session session = accio.session()) {
      assertThatThrownBy(() -> query(session, sql))
          .isInstanceOfSatisfying(
              AccioException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNSUPPORTED));
    }
  }

  @Test
  void aRepeatedQuerySeesThatATableIsGone() {
    try (Session session = accio.session()) {
      session.execute("CREATE TABLE passing (id int)");
      session.execute("CREATE TABLE noted (id oid PRIMARY KEY)");
      session.execute("INSERT INTO noted VALUES ('passing'::regclass), (-1)");
      String sql = "SELECT pg_table_is_visible(id), to_regclass('passing') FROM noted ORDER BY id";
      assertThat(query(session, sql)).containsExactly("t|passing", "null|passing");
      session.execute("DROP TABLE passing");
      assertThat(query(session, sql)).containsExactly("null|null", "null|null");
    }
  }

  @Test
  void aViewFindsANameOnItsOwnSearchPath() {
    try (Session session = accio.session()) {
      session.execute("SET search_path = shop");
      session.execute("CREATE VIEW public.named AS SELECT 'item'::regclass AS kind");
      session.execute("RESET search_path");
      session.execute("CREATE TEMP TABLE item (id int)");
      assertThat(query(session, "SELECT kind, 'item'::regclass FROM named"))
          .containsExactly("shop.item|item");
    }
  }

  private static List<String> query(Session session, String sql) {
    if (!(session.execute(sql) instanceof Outcome.Result rows)) {
      return List.of();
    }
    try (QueryResult result = rows.result()) {
      return texts(result);
    }
  }

  private static List<String> texts(QueryResult result) {
    List<String> lines = new ArrayList<>();
    for (Rows rows = result.rows(); rows.next(); ) {
      List<String> values = new ArrayList<>();
      for (int i = 0; i < result.columns().size(); i++) {
        values.add(rows.text(i));
      }
      lines.add(String.join("|", values));
    }
    return lines;
  }
}
