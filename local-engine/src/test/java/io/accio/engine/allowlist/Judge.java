package io.accio.engine.allowlist;

import static java.util.stream.Collectors.joining;

import io.accio.dialect.postgres.PostgresSyntax;
import io.accio.function.Call;
import io.accio.function.Overload;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import io.accio.workload.server.PostgresServer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * One PostgreSQL database with the letters of C.UTF-8 and real enums, asked in the SQL that a user
 * writes.
 */
final class Judge implements AutoCloseable {
  /** Runs a query for all the cases, or one by one if any fails. */
  private static final String ATTEMPT =
      """
      CREATE OR REPLACE FUNCTION attempt(cases int[])
      RETURNS TABLE (key int, answer text, state text) LANGUAGE plpgsql AS $body$
      #variable_conflict use_column
      DECLARE one int;
      BEGIN
        RETURN QUERY #all;
      EXCEPTION WHEN OTHERS THEN
        IF SQLSTATE LIKE '42%' THEN RAISE; END IF;
        FOREACH one IN ARRAY cases LOOP
          BEGIN
            RETURN QUERY #one;
          EXCEPTION WHEN OTHERS THEN
            RETURN QUERY SELECT one, SQLERRM, SQLSTATE;
          END;
        END LOOP;
      END $body$
      """;

  private final Site database;
  private final Map<Edges, String> tables = new HashMap<>();

  Judge() throws SQLException {
    database =
        new Site(
            "the judge",
            PostgresServer.reference().createDatabase().connect(),
            new PostgresSyntax(),
            (type, value) -> value);
    database.execute("SET jit = off; SET statement_timeout = '30s'");
    database.execute("SET plan_cache_mode = force_generic_plan");
    database.execute(
        Edges.MOOD.labels().stream()
            .map(Judge::quote)
            .collect(joining(", ", "CREATE TYPE enum AS ENUM (", ")")));
    database.execute("CREATE EXTENSION citext");
    database.execute("CREATE EXTENSION unaccent");
    Trial.createMembers(database);
    database.execute("CREATE INDEX ON member (n); ANALYZE member");
  }

  /**
   * The outcomes by key. A call that PostgreSQL spells in some other way than by its name is put as
   * its allow-list puts it; empty if PostgreSQL has no such call at all.
   */
  Optional<Map<Integer, Outcome>> outcomes(Trial trial) throws SQLException {
    try {
      return Optional.of(outcomes(trial, asWritten(trial)));
    } catch (SQLException unknown) {
      if (!unknown.getSQLState().startsWith("42")) {
        throw unknown;
      }
      Optional<String> translated =
          database
              .syntax()
              .call(trial.call())
              .filter(
                  template -> trial.use().clauses.keySet().stream().allMatch(template::contains))
              .filter(template -> !trial.types().contains(Edges.MOOD))
              .flatMap(
                  template ->
                      database.fill(template, trial.types(), trial.columns(), trial.use().clauses));
      return translated.isEmpty()
          ? Optional.empty()
          : Optional.of(outcomes(trial, translated.get()));
    }
  }

  List<List<String>> query(String sql) throws SQLException {
    return database.query(sql);
  }

  String table(Edges edges) {
    return tables.computeIfAbsent(edges, unused -> create("edges" + tables.size(), edges));
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }

  private Map<Integer, Outcome> outcomes(Trial trial, String value) throws SQLException {
    SqlType type = Coercion.withoutModifiers(trial.call().result());
    String types =
        "'"
            + PgType.of(type).sqlName()
            + "', '"
            + type.toString().replaceFirst("^text", "varchar")
            + "'";
    String query =
        ("SELECT n::int, CASE WHEN pg_typeof(v) <> ALL (ARRAY[%s]::regtype[])"
                + " THEN 'a ' || pg_typeof(v) WHEN v IS NOT NULL THEN %s END COLLATE \"default\","
                + " NULL::text FROM (SELECT %s AS n, %s AS v %s OFFSET 0) q")
            .formatted(
                types,
                type.kind() == Kind.CHAR || type.kind() == Kind.INET ? "concat(v)" : "v::text",
                trial.key(),
                value,
                trial.rest(this::table, "#cases"));
    String cases = trial.cases().stream().map(String::valueOf).collect(joining(", "));
    database.query(
        ATTEMPT
            .replace("#all", query.replace("#cases", cases))
            .replace("#one", query.replace("#cases", "one")));
    Map<Integer, Outcome> outcomes = new TreeMap<>();
    for (List<String> row : database.query("SELECT * FROM attempt(ARRAY[" + cases + "])")) {
      outcomes.put(Integer.valueOf(row.get(0)), new Outcome(row.get(1), row.get(2)));
    }
    return outcomes;
  }

  private static String asWritten(Trial trial) {
    String name = trial.call().name();
    List<String> columns = trial.columns();
    Map<String, String> clauses = trial.use().clauses;
    if (name.equals(Call.CAST)) {
      return "CAST(" + columns.get(0) + " AS " + trial.call().result() + ")";
    }
    if (name.chars().noneMatch(Character::isLetter)) {
      return columns.size() == 1
          ? name + " " + columns.get(0)
          : String.join(" " + name + " ", columns);
    }
    if (trial.use() == Trial.Use.FILTERED) {
      return "%s(%s) WITHIN GROUP (ORDER BY %s)%s"
          .formatted(
              name.replace(Overload.DESCENDING, ""),
              columns.size() == 1 ? "" : trial.edges().get(0).values().get(0),
              columns.get(columns.size() - 1) + (name.endsWith(Overload.DESCENDING) ? " DESC" : ""),
              clauses.get("over"));
    }
    if (name.equals("count") && columns.isEmpty()) {
      return "count(*)" + clauses.getOrDefault("over", "");
    }
    return "%s(%s%s%s)%s"
        .formatted(
            name,
            clauses.getOrDefault("distinct", ""),
            String.join(", ", columns),
            clauses.getOrDefault("order", ""),
            clauses.getOrDefault("over", ""));
  }

  private String create(String table, Edges edges) {
    database.execute("CREATE TABLE %s (id int, v %s)".formatted(table, edges.type()));
    database.execute(
        IntStream.range(0, edges.size())
            .mapToObj(id -> "(" + id + ", " + quote(edges.values().get(id)) + ")")
            .collect(joining(", ", "INSERT INTO " + table + " VALUES ", "; ANALYZE " + table)));
    return table;
  }

  private static String quote(String text) {
    return text == null ? "NULL" : "'" + text.replace("'", "''") + "'";
  }
}
