package io.accio.jdbc;

import io.accio.workload.server.Database;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Gives a class of tests one shop and one connection to it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ShopTestBase {
  Shop sources;
  Connection connection;

  @BeforeAll
  void open(@TempDir Path folder) throws SQLException {
    sources = Shop.create(folder);
    connection = sources.connect();
  }

  @AfterAll
  void close() throws SQLException {
    connection.close();
  }

  /** Each row as its values between bars. */
  static List<String> lines(ResultSet results) throws SQLException {
    try (results) {
      return Database.rowsOf(results).stream().map(row -> String.join("|", row)).toList();
    }
  }

  static List<String> lines(ResultSet results, String... labels) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (results) {
      while (results.next()) {
        List<String> row = new ArrayList<>();
        for (String label : labels) {
          row.add(results.getString(label));
        }
        lines.add(String.join("|", row));
      }
    }
    return lines;
  }
}
