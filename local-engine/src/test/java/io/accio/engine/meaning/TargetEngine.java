package io.accio.engine.meaning;

import com.fasterxml.jackson.databind.JsonNode;
import io.accio.workload.server.PostgresServer;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A session of an engine with none of Accio in it. Values go in and come out as text. */
public interface TargetEngine extends AutoCloseable {
  static TargetEngine open(String target) throws SQLException {
    return switch (target) {
      case "duckdb" -> new JdbcEngine(DriverManager.getConnection("jdbc:duckdb:"));
      case "postgres" ->
          new JdbcEngine(PostgresServer.shared().createDatabaseWithLocale("en-US").connect());
      default -> new NodeEngine(target);
    };
  }

  /** The rows of a statement; none if it is no query. */
  List<List<String>> run(String sql) throws SQLException;

  /** Makes or replaces a table, whose columns are given as in a plan. */
  void store(String name, JsonNode columns, List<List<String>> rows) throws SQLException;

  @Override
  void close() throws SQLException;
}
