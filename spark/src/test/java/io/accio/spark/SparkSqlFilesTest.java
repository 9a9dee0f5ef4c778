package io.accio.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.workload.Comparison;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the Spark dialect to PostgreSQL, with sources that only scan. */
class SparkSqlFilesTest {
  private static final Path COMMON = Path.of("../local-engine/src/test/resources/sql");
  private static Database judge;
  private static AccioSpark accio;

  @BeforeAll
  static void load() throws IOException {
    String tables =
        Files.readString(COMMON.resolve("tables.ddl"))
            + Files.readString(Path.of("src/test/resources/edges.ddl"));
    judge = PostgresServer.shared().createDatabase();
    for (String schema : List.of("a", "b")) {
      judge.execute("CREATE SCHEMA " + schema, "SET search_path = " + schema, tables);
    }
    Database source = PostgresServer.shared().createDatabase();
    source.execute(tables, "ANALYZE");
    accio =
        AccioSpark.of(
            TestSpark.SESSION,
            SparkCasesTest.onlyScanning(
                Configuration.ofUrls(Map.of("a", source.url(), "b", source.url()))));
  }

  @AfterAll
  static void close() {
    accio.close();
  }

  static List<String> edges() throws IOException {
    return queriesIn(Path.of("src/test/resources/edges.sql"));
  }

  static List<String> common() throws IOException {
    List<String> queries = new ArrayList<>();
    try (Stream<Path> files = Files.list(COMMON)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".sql")).sorted().toList()) {
        queries.addAll(queriesIn(file));
      }
    }
    return queries;
  }

  @ParameterizedTest
  @MethodSource("edges")
  @EnabledIfSystemProperty(named = TestSpark.THOROUGH, matches = "true")
  void agreesWithPostgresOnEdgeValues(String sql) {
    check(sql);
  }

  @ParameterizedTest
  @MethodSource("common")
  @EnabledIfSystemProperty(named = TestSpark.THOROUGH, matches = "true")
  void agreesWithPostgresOrRefuses(String sql) {
    try {
      check(sql);
    } catch (AccioException refusal) {
      assertThat(refusal.code()).as(sql).isEqualTo(ErrorCode.UNSUPPORTED);
      assertThat(refusal.getMessage()).as(sql).containsIgnoringCase("spark");
      System.out.println("Refused: " + refusal.getMessage().lines().findFirst().orElseThrow());
    }
  }

  private static void check(String sql) {
    if (sql.endsWith("/* fails */")) {
      assertThat(catchThrowable(() -> judge.query(sql))).as(sql).isNotNull();
      assertThat(catchThrowable(() -> accio.sql(sql).collectAsList())).as(sql).isNotNull();
      return;
    }
    boolean ordered = sql.matches("(?s).*ORDER BY [^()]*") || sql.endsWith("/* ordered */");
    Dataset<Row> answer = accio.sql(sql);
    // Java's mathematical functions and C's differ in the last digit.
    boolean hasFloats =
        Stream.of(answer.schema().fields())
            .anyMatch(field -> field.dataType().equals(DataTypes.DoubleType));
    assertThat(
            (ordered ? Comparison.ordered() : Comparison.unordered())
                .withTolerance(hasFloats ? 1e-15 : 0)
                .difference(judge.query(sql), TestSpark.texts(answer)))
        .as(sql)
        .isEmpty();
    accio.release(answer);
  }

  private static List<String> queriesIn(Path file) throws IOException {
    return Stream.of(Files.readString(file).replaceAll("(?m)^--.*", "").split(";\n", -1))
        .map(String::strip)
        .filter(query -> !query.isEmpty())
        .toList();
  }
}
