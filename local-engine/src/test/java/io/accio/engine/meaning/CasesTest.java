package io.accio.engine.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.accio.engine.Accio;
import io.accio.workload.Comparison;
import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The faults that users of other engines have met, one file each under {@code cases}. */
class CasesTest {
  static List<String> cases() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/cases"))) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".json"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesPostgresAnswer(String name, @TempDir Path folder) throws IOException {
    JsonNode test = read(name);
    Map<String, String> urls = createSources(test, folder);
    for (Mode mode : Mode.values()) {
      try (Accio accio = mode.open(urls)) {
        check(
            test, Answer.of(accio, test.get("query").asText(), mode.options), name + " in " + mode);
      }
    }
  }

  static JsonNode read(String name) throws IOException {
    return new ObjectMapper().readTree(Path.of("src/test/resources/cases", name).toFile());
  }

  static Map<String, String> createSources(JsonNode test, Path folder) {
    Map<String, String> urls = new HashMap<>();
    for (Map.Entry<String, JsonNode> source : test.get("sources").properties()) {
      Database database =
          create(source.getValue().get("kind").asText(), folder.resolve(source.getKey()));
      database.execute(source.getValue().get("setup").valueStream().map(JsonNode::asText).toList());
      urls.put(source.getKey(), database.url());
    }
    return urls;
  }

  static void check(JsonNode test, Answer answer, String what) {
    if (test.has("error") || (test.has("orError") && answer.error() != null)) {
      assertThat(answer.error())
          .as(what)
          .containsIgnoringCase(test.get(test.has("error") ? "error" : "orError").asText());
      return;
    }
    assertThat(answer.error()).as(what).isNull();
    List<List<String>> expected =
        test.get("rows")
            .valueStream()
            .map(row -> row.valueStream().map(CasesTest::text).toList())
            .toList();
    Comparison comparison =
        test.path("ordered").asBoolean() ? Comparison.ordered() : Comparison.unordered();
    assertThat(
            comparison
                .withTolerance(test.path("approximate").asBoolean() ? 1e-9 : 0)
                .difference(expected, answer.rows()))
        .as(what)
        .isEmpty();
  }

  /** PostgreSQL prints a boolean as one letter. */
  private static String text(JsonNode value) {
    String text = value.textValue();
    return "true".equals(text) || "false".equals(text) ? text.substring(0, 1) : text;
  }

  private static Database create(String kind, Path file) {
    return switch (kind) {
      case "postgres" -> PostgresServer.shared().createDatabase();
      case "mariadb" -> MariaDbServer.shared().createDatabase();
      case "duckdb" -> Database.duckDb(file);
      default -> Database.sqlite(file);
    };
  }
}
