package io.accio.engine.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.accio.config.AccioException;
import io.accio.core.RewriteOptions;
import io.accio.core.RewritePlan;
import io.accio.core.Rewriter;
import io.accio.core.parse.Declarations;
import io.accio.types.TextForm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Holds a plan's JSON to its schema, and runs it as the documentation tells another program to. */
public final class ExportedPlans implements AutoCloseable {
  /** The state of an answer that the target or a source failed to give. */
  public static final String FAILED_WHILE_RUNNING = "38000";

  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(schema());

  private final String target;
  private final TargetEngine engine;

  public ExportedPlans(String target) throws SQLException {
    this.target = target;
    this.engine = TargetEngine.open(target);
  }

  TargetEngine engine() {
    return engine;
  }

  public Answer answer(
      Rewriter rewriter, String sql, RewriteOptions options, Map<String, String> urls) {
    try {
      return answer(rewriter.rewrite(sql, List.of(), options.withTarget(target)), urls);
    } catch (AccioException e) {
      return Answer.failure(e.getMessage(), e.code().sqlState());
    }
  }

  Answer answer(RewritePlan plan, Map<String, String> urls) {
    JsonNode json = validJson(plan);
    JsonNode columns = json.get("columns");
    try {
      List<List<String>> rows = run(json, urls).stream().map(row -> shown(columns, row)).toList();
      return new Answer(columns.findValuesAsText("name"), rows, null, null, plan);
    } catch (SQLException e) {
      return new Answer(List.of(), List.of(), e.getMessage(), FAILED_WHILE_RUNNING, plan);
    }
  }

  static JsonNode validJson(RewritePlan plan) {
    try {
      JsonNode json = new ObjectMapper().readTree(plan.toJson());
      assertThat(SCHEMA.validate(json)).isEmpty();
      return json;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A value as PostgreSQL prints it, for the types that each engine prints in its own way. */
  public static String shown(String sqlType, String text) {
    return text != null && sqlType.matches("boolean|real|double precision|date|time\\w*|interval")
        ? TextForm.canonical(Declarations.type(sqlType), text)
        : text;
  }

  @Override
  public void close() throws SQLException {
    engine.close();
  }

  private List<List<String>> run(JsonNode plan, Map<String, String> urls) throws SQLException {
    setUp(engine, plan.get("local"));
    for (JsonNode pushdown : plan.get("pushdowns")) {
      String url = Objects.requireNonNull(urls.get(pushdown.get("source").asText()));
      try (JdbcEngine source = new JdbcEngine(DriverManager.getConnection(url))) {
        setUp(source, pushdown);
        engine.store(
            pushdown.get("name").asText(),
            pushdown.get("columns"),
            source.run(pushdown.get("sql").asText()));
      }
    }
    return engine.run(plan.get("local").get("sql").asText());
  }

  private static void setUp(TargetEngine session, JsonNode step) throws SQLException {
    for (JsonNode setup : step.get("setup")) {
      session.run(setup.asText());
    }
  }

  private static List<String> shown(JsonNode columns, List<String> row) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> shown(columns.get(i).get("sqlType").asText(), row.get(i)))
        .toList();
  }

  private static String schema() {
    try {
      return Files.readString(Path.of("../docs/plan.schema.json"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
