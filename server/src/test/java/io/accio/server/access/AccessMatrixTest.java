package io.accio.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.accio.core.catalog.SystemRelation;
import io.accio.server.access.AccessFixture.Secret;
import io.accio.setting.SearchPath;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Has users reach for every kind of object in every way. They must get what they were granted, and
 * of the rest just what they get of a name that nothing has.
 */
class AccessMatrixTest {
  /**
   * Statements, in which {@code <t>} is an object's name and {@code <w>} its word.
   *
   * @param shown what a user who may read the object gets; null if that is no matter of SELECT
   */
  private record Way(@Nullable String shown, List<String> statements) {
    Way(@Nullable String shown, String... statements) {
      this(shown, List.of(statements));
    }

    String take(UserConnection user, Secret object, String word) {
      String name = object.sql.replaceFirst(object.word() + "$", word);
      return user.attempt(
          statements.stream()
              .map(sql -> sql.replace("<t>", name).replace("<w>", word))
              .toArray(String[]::new));
    }

    @Override
    public String toString() {
      return String.join("; ", statements);
    }
  }

  private static final String VALUE = "<w>_value";
  private static final String COLUMN = "<w>_column";

  private static final List<Way> WAYS =
      List.of(
          new Way(VALUE, "SELECT * FROM <t>"),
          new Way(VALUE, "SELECT <w>_column FROM <t> WHERE id = 1"),
          new Way(VALUE, "WITH a AS (TABLE <t>) SELECT (SELECT max(<w>_column) FROM a) FROM a"),
          new Way(
              VALUE, "SELECT x FROM (VALUES (1)) v (n), LATERAL (SELECT t::text FROM <t> t) l (x)"),
          new Way(
              VALUE, "SET max_staleness = '1 h'", "SELECT id, <w>_column FROM <t>", "RESET ALL"),
          new Way(
              VALUE,
              "SET search_path = public, pg, \"pg.charlie_schema\", delta_source",
              "TABLE <w>",
              "RESET ALL"),
          new Way(VALUE, "PREPARE p AS SELECT * FROM <t>", "EXECUTE p", "DEALLOCATE ALL"),
          new Way(VALUE, "BEGIN", "DECLARE c CURSOR FOR TABLE <t>", "FETCH ALL c", "ROLLBACK"),
          new Way(VALUE, "BEGIN ISOLATION LEVEL REPEATABLE READ", "TABLE <t>", "ROLLBACK"),
          new Way(VALUE, "COPY <t> TO STDOUT"),
          new Way(VALUE, "COPY (TABLE <t>) TO STDOUT CSV HEADER"),
          new Way(VALUE, "BEGIN", "CREATE TEMP TABLE t AS TABLE <t>", "TABLE t", "ROLLBACK"),
          new Way(COLUMN, "DESCRIBE <t>"),
          new Way(COLUMN, "SELECT <w>_colum FROM <t>"),
          new Way(COLUMN, "SELECT attname FROM pg_attribute WHERE attrelid = '<t>'::regclass"),
          new Way("[t]", "SELECT has_table_privilege('<t>', 'SELECT')"),
          new Way(null, "SELECT has_column_privilege('accio', '<t>', 'id', 'SELECT')"),
          new Way(null, "SELECT pg_get_viewdef('<t>'), pg_relation_size('<t>')"),
          new Way(null, "SET max_staleness = '1 h'", "EXPLAIN SELECT id FROM <t>", "RESET ALL"),
          new Way(null, "EXPLAIN ANALYZE TABLE <t>"),
          new Way(null, "SELECT <w>_column::int FROM <t>"),
          new Way(null, "SELECT id FROM <t> WHERE <w>_column::int = 0"),
          new Way(null, "SELECT twice(id), NULL::<w> FROM <t>"),
          new Way(null, "EXPLAIN MATERIALIZED VIEW <t>"),
          new Way(null, "SUBSCRIBE <t> AFTER 1"));

  /** No grant of SELECT allows any of these. */
  private static final List<Way> CHANGES =
      Stream.of(
              "INSERT INTO <t> VALUES (9, 'inserted')",
              "UPDATE <t> SET id = 9",
              "DELETE FROM <t>",
              "TRUNCATE <t>",
              "COPY <t> FROM STDIN",
              "DROP TABLE <t> CASCADE",
              "DROP VIEW <t> CASCADE",
              "DROP MATERIALIZED VIEW <t> CASCADE",
              "ALTER TABLE <t> RENAME TO taken",
              "ALTER TABLE <t> OWNER TO CURRENT_USER",
              "GRANT SELECT ON <t> TO PUBLIC",
              "REVOKE SELECT ON <t> FROM PUBLIC",
              "REFRESH MATERIALIZED VIEW <t>",
              "CREATE REPLICA OF <t>",
              "REFRESH REPLICA OF <t>",
              "DROP REPLICA OF <t>",
              "CREATE VIEW mine AS TABLE <t>",
              "CREATE MATERIALIZED VIEW mine AS TABLE <t>")
          .map(sql -> new Way(null, sql))
          .toList();

  /** What names no object, and may tell of any. */
  private static final List<String> SURVEYS =
      List.of(
          "SHOW TABLES",
          "SHOW TABLES FROM public",
          "SHOW TABLES FROM pg",
          "SHOW TABLES FROM pg.nowhere",
          "TABLE nothing",
          "TABLE nowhere.nothing",
          "TABLE pg.nothing",
          "TABLE pg.nowhere.nothing",
          "DROP TABLE nothing",
          "SELECT * FROM native_query('nowhere', 'SELECT 1')",
          "TABLE pg.pg_catalog.pg_stats",
          "TABLE pg.pg_catalog.pg_authid",
          "TABLE pg.information_schema.columns",
          "SELECT current_schemas(true)",
          "SELECT DISTINCT usename, bytes_by_source FROM accio.queries WHERE usename <> current_user",
          "TABLE accio.views",
          "TABLE accio.replicas",
          "TABLE accio.segments");

  /** What takes an oid, which a user can guess. */
  private static final String BY_OID =
      "SELECT o::regclass, pg_get_viewdef(o), obj_description(o), pg_get_indexdef(o),"
          + " pg_get_constraintdef(o), o::regnamespace, format_type(o, -1),"
          + " (SELECT max(relname) FROM pg_class WHERE oid = o) FROM unnest('%s'::oid[]) o";

  private static String oids;

  /** What a superuser finds in each system table that tells of any object. */
  private static Map<String, String> revealing;

  private static AccessFixture fixture;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException, SQLException {
    fixture = new AccessFixture(folder);
    fixture.admin().run("GRANT TEMPORARY ON DATABASE accio TO PUBLIC");
    oids =
        fixture
            .server()
            .database()
            .query(
                "SELECT array_agg(oid) FROM (SELECT oid FROM pg_class UNION SELECT oid FROM pg_type"
                    + " UNION SELECT oid FROM pg_constraint UNION SELECT oid FROM pg_namespace) o"
                    + " WHERE oid > 16385")
            .get(0)
            .get(0);

    // The two that are left out give users their own statements back.
    List<String> queries =
        SearchPath.SYSTEM_SCHEMAS.stream()
            .flatMap(schema -> SystemRelation.in(schema).stream())
            .map(table -> "TABLE " + table)
            .filter(sql -> !sql.matches(".*\\.(queries|pg_prepared_statements)"))
            .toList();
    revealing =
        Maps.filterValues(
            Maps.toMap(queries, fixture.admin()::run),
            rows -> words(List.of(Secret.values())).anyMatch(rows::contains));
  }

  @Test
  void aSuperuserFindsAllThatTheOthersMustNot() {
    assertThat(fixture.admin().run(BY_OID.formatted(oids)))
        .contains("golf", "india", "juliet", "alpha_comment", "alpha_mood", "charlie_schema");
    assertThat(String.join("", revealing.values()))
        .contains(
            Stream.of(Secret.values()).map(each -> each.word() + "_column").toArray(String[]::new))
        .contains("alpha_label")
        .doesNotContain("SCRAM-");
  }

  @AfterAll
  static void stop() throws SQLException {
    fixture.close();
  }

  @Test
  void aNewUserGetsNothing() throws SQLException {
    check(fixture.newUser("newcomer"));
  }

  @Test
  void aUserGetsWhatIsGrantedUntilItIsRevoked() throws SQLException {
    UserConnection user =
        fixture.newUser("direct", "SELECT ON pg.alpha, delta_source.delta, hotel");
    check(user, Secret.ALPHA, Secret.DELTA, Secret.HOTEL);

    fixture
        .admin()
        .run(
            "REVOKE SELECT ON pg.alpha, delta_source.delta, hotel FROM direct",
            "GRANT SELECT ON pg.bravo, pg.charlie_schema.charlie, echo, foxtrot TO direct");
    check(user, Secret.BRAVO, Secret.CHARLIE, Secret.ECHO, Secret.FOXTROT);

    fixture
        .admin()
        .run("REVOKE ALL ON ALL TABLES IN SCHEMA pg, pg.charlie_schema, public FROM direct");
    check(user);
  }

  @Test
  void aMemberGetsWhatItsRolesAreGrantedUntilItLeaves() throws SQLException {
    fixture
        .admin()
        .run(
            "CREATE ROLE readers",
            "CREATE ROLE team IN ROLE readers",
            "GRANT SELECT ON SCHEMA \"pg.charlie_schema\" TO readers",
            "GRANT SELECT ON SOURCE delta_source TO team");
    UserConnection user = fixture.newUser("member", "team");
    check(user, Secret.CHARLIE, Secret.DELTA);

    fixture.admin().run("REVOKE readers FROM team");
    check(user, Secret.DELTA);
  }

  private static void check(UserConnection user, Secret... granted) {
    List<Secret> hidden =
        Stream.of(Secret.values()).filter(each -> !List.of(granted).contains(each)).toList();
    SoftAssertions cells = new SoftAssertions();
    Map<String, String> told = new LinkedHashMap<>();
    for (Secret object : granted) {
      for (Way way : WAYS) {
        String answer = way.take(user, object, object.word());
        told.put(object + ": " + way, answer);
        if (way.shown != null) {
          cells
              .assertThat(answer)
              .as("%s: %s", object, way)
              .contains(way.shown.replace("<w>", object.word()));
        }
      }
      for (Way way : CHANGES) {
        String answer = way.take(user, object, object.word());
        told.put(object + ": " + way, answer);
        cells.assertThat(answer).as("%s: %s", object, way).startsWith(UserConnection.FAILED + "42");
      }
    }

    for (Secret object : hidden) {
      // So near that a suggestion would name the object, and as long, so that positions agree.
      String missing = object.word().replaceFirst(".$", "z");
      for (Way way : Iterables.concat(WAYS, CHANGES)) {
        String ofMissing = way.take(user, object, missing);
        cells
            .assertThat(way.take(user, object, object.word()).replace(object.word(), missing))
            .as("%s: %s", object, way)
            .contains(UserConnection.FAILED)
            .isEqualTo(ofMissing.replace(object.word(), missing));
        // The schema's or the source's name is in the statement, and so may be in the error.
        told.put(
            missing + ": " + way,
            ofMissing.replaceAll("charlie_schema|delta_source", "").replace(missing, ""));
      }
    }

    SURVEYS.forEach(sql -> told.put(sql, user.attempt(sql)));
    Sets.union(revealing.keySet(), Set.of("TABLE accio.grants", "TABLE pg_stat_activity"))
        .forEach(sql -> told.put(sql, user.run(sql)));
    told.put("by oid", user.run(BY_OID.formatted(oids)));
    String tables =
        user.run("SHOW TABLES") + user.attempt("SHOW TABLES FROM \"pg.charlie_schema\"");
    Stream.of(granted)
        .forEach(object -> cells.assertThat(tables).contains(" " + object.word() + ","));

    String[] secrets = words(hidden).toArray(String[]::new);
    told.forEach(
        (way, answer) ->
            cells.assertThat(answer).as(way).doesNotContain(secrets).doesNotContain("XX000"));
    cells.assertAll();
  }

  private static Stream<String> words(List<Secret> hidden) {
    return Stream.concat(hidden.stream().map(Secret::word), AccessFixture.NEVER_GRANTED.stream());
  }
}
