package io.accio.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import io.accio.workload.BenchmarkQuery;
import io.accio.workload.server.Database;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has PostgreSQL answer each query once, and keeps the rows in a folder. */
record AnswerChecker(Database database, List<String> indexes, Path folder, PrintWriter progress) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final TypeReference<List<List<@Nullable String>>> ROWS = new TypeReference<>() {};

  List<ExpectedAnswer> answers(List<BenchmarkQuery> queries) throws IOException {
    List<BenchmarkQuery> missing =
        queries.stream().filter(query -> Files.notExists(file(query))).toList();
    if (!missing.isEmpty()) {
      compute(missing);
    }
    List<ExpectedAnswer> answers = new ArrayList<>();
    for (BenchmarkQuery query : queries) {
      answers.add(
          new ExpectedAnswer(
              query.withSortColumnsAmong(columns(query)),
              JSON.readValue(file(query).toFile(), ROWS)));
    }
    return answers;
  }

  private void compute(List<BenchmarkQuery> queries) throws IOException {
    Path unfinished = Files.createDirectories(folder).resolve("unfinished");
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      // The indexes are never committed, so no timed run can meet them, even after a crash.
      connection.setAutoCommit(false);
      for (String index : indexes) {
        statement.execute(index);
      }
      for (BenchmarkQuery query : queries) {
        progress.println("Computing the reference answer of " + query + ", once");
        try (ResultSet rows = statement.executeQuery(query.referenceSql())) {
          JSON.writeValue(unfinished.toFile(), Database.rowsOf(rows));
        }
        Files.move(unfinished, file(query), ATOMIC_MOVE);
      }
      connection.rollback();
    } catch (SQLException e) {
      throw new IllegalStateException("PostgreSQL gave no reference answer: " + e.getMessage(), e);
    }
  }

  private List<String> columns(BenchmarkQuery query) {
    try (Connection connection = database.connect();
        PreparedStatement statement = connection.prepareStatement(query.sql())) {
      ResultSetMetaData result = statement.getMetaData();
      List<String> names = new ArrayList<>();
      for (int column = 1; column <= result.getColumnCount(); column++) {
        names.add(result.getColumnLabel(column));
      }
      return names;
    } catch (SQLException e) {
      throw new IllegalStateException("PostgreSQL rejects " + query + ": " + e.getMessage(), e);
    }
  }

  private Path file(BenchmarkQuery query) {
    String digest = Hashing.sha256().hashString(query.referenceSql(), UTF_8).toString();
    return folder.resolve(query.name() + "-" + digest.substring(0, 12) + ".json");
  }
}
