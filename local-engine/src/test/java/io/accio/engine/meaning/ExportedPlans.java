package io.accio.engine.meaning;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.accio.workload.server.Database;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Runs a plan's JSON as its documentation tells another program to. */
final class ExportedPlans {
  private ExportedPlans() {}

  static List<List<String>> run(String json, Map<String, String> urls)
      throws IOException, SQLException {
    JsonNode plan = new ObjectMapper().readTree(json);
    try (DuckDBConnection target =
        DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class)) {
      for (JsonNode pushdown : plan.get("pushdowns")) {
        try (Connection source =
            DriverManager.getConnection(urls.get(pushdown.get("source").asText()))) {
          store(target, pushdown, query(source, pushdown));
        }
      }
      return query(target, plan.get("local"));
    }
  }

  private static List<List<String>> query(Connection connection, JsonNode step)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (JsonNode setup : step.get("setup")) {
        statement.execute(setup.asText());
      }
      return Database.rowsOf(statement.executeQuery(step.get("sql").asText()));
    }
  }

  private static void store(DuckDBConnection target, JsonNode pushdown, List<List<String>> rows)
      throws SQLException {
    String columns =
        pushdown
            .get("columns")
            .valueStream()
            .map(column -> '"' + column.get("name").asText() + "\" %s")
            .collect(Collectors.joining(", "));
    Object[] types =
        pushdown.get("columns").valueStream().map(column -> column.get("type").asText()).toArray();
    try (Statement statement = target.createStatement()) {
      statement.execute(
          "CREATE OR REPLACE TABLE incoming (" + columns.replace("%s", "VARCHAR") + ")");
      try (DuckDBAppender appender = target.createAppender("incoming")) {
        for (List<String> row : rows) {
          appender.beginRow();
          for (String value : row) {
            appender.append(value);
          }
          appender.endRow();
        }
      }
      String name = pushdown.get("name").asText();
      statement.execute(
          "CREATE TABLE "
              + name
              + " ("
              + columns.formatted(types)
              + "); INSERT INTO "
              + name
              + " FROM incoming");
    }
  }
}
