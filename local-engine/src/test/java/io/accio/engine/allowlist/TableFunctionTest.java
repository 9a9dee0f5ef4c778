package io.accio.engine.allowlist;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.function.Overload;
import io.accio.function.Role;
import io.accio.function.resolve.Functions;
import io.accio.types.ArrayText;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Table functions, joined laterally to their arguments, give the rows that PostgreSQL gives. */
class TableFunctionTest {
  private record Use(String name, List<Edges> arguments) {
    Use(String name, Edges... arguments) {
      this(name, List.of(arguments));
    }
  }

  private static Judge judge;
  private static List<Site> sites;

  @BeforeAll
  static void open() throws SQLException {
    judge = new Judge();
    sites = Sites.open();
  }

  @AfterAll
  static void close() throws SQLException {
    judge.close();
    for (Site site : sites) {
      site.close();
    }
  }

  static List<Use> uses() {
    List<Use> uses = new ArrayList<>();
    for (SqlType type : List.of(SqlType.INTEGER, SqlType.BIGINT, SqlType.NUMERIC)) {
      Edges bounds = Edges.of(type, type.kind() == Kind.NUMERIC ? "-1|0.50|3" : "-1|0|3");
      uses.add(new Use("generate_series", bounds, bounds));
      uses.add(new Use("generate_series", bounds, bounds, Edges.of(type, "2|-1")));
    }
    for (SqlType type : List.of(SqlType.TIMESTAMP, SqlType.TIMESTAMPTZ)) {
      Edges bounds = Edges.of(type, "2024-01-31|2024-04-30 12:00");
      uses.add(
          new Use("generate_series", bounds, bounds, Edges.of(SqlType.INTERVAL, "1 mon|-999 h")));
    }
    for (SqlType type : List.of(SqlType.JSON, SqlType.JSONB)) {
      Edges arrays = Edges.of(type, "[]|[1.0, \"é\\n\", null, [ 2,{\"a\":\"]\"}]]");
      uses.add(new Use(type + "_array_elements", arrays));
      uses.add(new Use(type + "_array_elements_text", arrays));
      uses.add(new Use(type + "_object_keys", Edges.of(type, "{}|{\"b\":1,\"\\\"\":{},\"b\":2}")));
    }
    uses.add(
        new Use(
            "jsonb_path_query",
            Edges.of(SqlType.JSONB, "1|[null, {\"a\": [\"é\"]}]"),
            Edges.of(SqlType.JSONPATH, "$[*]|$.**|$.a")));
    Edges texts = Edges.of(SqlType.TEXT, "|a|a b  é|\\\"");
    Edges patterns = Edges.of(SqlType.TEXT, "| |(a)?(\\s+)");
    uses.add(new Use("string_to_table", texts, patterns));
    uses.add(new Use("regexp_split_to_table", texts, patterns));
    uses.add(new Use("regexp_matches", texts, patterns, Edges.of(SqlType.TEXT, "|g")));
    uses.add(
        new Use(
            "generate_subscripts",
            Edges.of(SqlType.arrayOf(SqlType.INTEGER)),
            Edges.of(SqlType.INTEGER, "0|1|2")));
    Edges.TYPES.stream()
        .filter(type -> type.kind() != Kind.ENUM)
        .forEach(type -> uses.add(new Use("unnest", arraysOf(type))));
    return uses;
  }

  @Test
  void everyTableFunctionIsTried() {
    Stream<String> names =
        Functions.overloads().stream()
            .filter(each -> each.role() == Role.TABLE)
            // Those with several columns are tried in json.sql and catalog-types.sql.
            .filter(each -> !each.name().matches("jsonb?_(each|to_record).*|.*_pg_expandarray"))
            .map(Overload::name);
    assertThat(names).isSubsetOf(uses().stream().map(Use::name).toList());
  }

  @ParameterizedTest
  @MethodSource("uses")
  void givesTheRowsOfPostgres(Use use) throws SQLException {
    List<Argument> arguments =
        use.arguments.stream().map(each -> Argument.of(each.type())).toList();
    SqlType type = Functions.resolve(use.name, arguments).orElseThrow().result();
    Trial trial = new Trial(new Call(use.name, arguments, type), use.arguments, Trial.Use.SCALAR);
    String written = use.name + "(" + String.join(", ", trial.columns()) + ")";
    String text =
        type.kind() == Kind.CHAR ? "CASE WHEN c IS NOT NULL THEN concat(c) END" : "c::text";
    List<List<String>> expected =
        judge.query(query(trial, text, use.arguments.stream().map(judge::table), written));

    assertThat(sites.get(0).syntax().call(trial.call())).isPresent();
    for (Site site : sites) {
      Optional<String> item =
          site.syntax()
              .call(trial.call())
              .flatMap(template -> site.fill(template, trial.types(), trial.columns(), Map.of()));
      if (item.isPresent()) {
        Stream<String> tables = use.arguments.stream().map(each -> site.table(each).orElseThrow());
        assertThat(site.query(query(trial, site.textOf(type, "c"), tables, item.get())))
            .as("%s in %s", item.get(), site)
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }

  private static String query(Trial trial, String text, Stream<String> tables, String item) {
    StringBuilder from = new StringBuilder();
    List<String> names = tables.toList();
    for (int i = 0; i < names.size(); i++) {
      from.append(names.get(i)).append(" t").append(i).append(", ");
    }
    return "SELECT %s, %s FROM %s LATERAL %s AS t (c)".formatted(trial.number(), text, from, item);
  }

  /** Arrays as they are, or one that holds all of a type's edge values. */
  private static Edges arraysOf(SqlType type) {
    return type.kind() == Kind.ARRAY
        ? Edges.of(type)
        : new Edges(
            SqlType.arrayOf(type), List.of(ArrayText.of(Edges.of(type).values()).toString()));
  }
}
