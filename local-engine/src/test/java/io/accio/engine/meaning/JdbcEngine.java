package io.accio.engine.meaning;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A database that is spoken to through JDBC. */
record JdbcEngine(Connection connection) implements TargetEngine {
  @Override
  public List<List<String>> run(String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      if (statement.execute(sql)) {
        ResultSet results = withExactTimes(statement, sql);
        while (results.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
            row.add(text(results, i));
          }
          rows.add(row);
        }
      }
    }
    return rows;
  }

  @Override
  public void store(String name, JsonNode columns, List<List<String>> rows) throws SQLException {
    run("DROP TABLE IF EXISTS " + name);
    String values = columns.valueStream().map(JdbcEngine::value).collect(joining(", "));
    run(
        "CREATE TEMP TABLE %s (%s)"
            .formatted(
                name,
                columns
                    .valueStream()
                    .map(
                        column ->
                            '"' + column.get("name").asText() + "\" " + column.get("type").asText())
                    .collect(joining(", "))));
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + name + " SELECT " + values)) {
      for (int i = 0; i < columns.size(); i++) {
        int column = i;
        String[] texts = rows.stream().map(row -> row.get(column)).toArray(String[]::new);
        insert.setObject(i + 1, connection.createArrayOf("varchar", texts));
      }
      insert.execute();
    }
    run("ANALYZE " + name);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  /** DuckDB's driver moves timestamps that the JVM's calendar or zone skips, and lacks 24:00. */
  private ResultSet withExactTimes(Statement done, String sql) throws SQLException {
    ResultSet results = done.getResultSet();
    StringJoiner columns = new StringJoiner(", ", "SELECT ", " FROM (" + sql + ")");
    boolean any = false;
    for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
      int type = results.getMetaData().getColumnType(i);
      boolean inexact = type == Types.TIMESTAMP || type == Types.TIME;
      columns.add(inexact ? "CAST(#" + i + " AS VARCHAR)" : "#" + i);
      any |= inexact;
    }
    return any && connection.getMetaData().getDatabaseProductName().equals("DuckDB")
        ? done.executeQuery(columns.toString())
        : results;
  }

  private static String value(JsonNode column) {
    String type = column.get("type").asText();
    String text = "unnest(CAST(? AS varchar[]))";
    return type.equals("BLOB")
        ? "unhex(substr(" + text + ", 3))"
        : "CAST(" + text + " AS " + type + ")";
  }

  /** Drivers' own texts of bytes and doubles differ, and lose digits. */
  private static String text(ResultSet row, int column) throws SQLException {
    Object value = row.getObject(column);
    if (value instanceof byte[] || value instanceof Blob) {
      return TextForm.format(SqlType.BYTEA, row.getBytes(column));
    }
    return value instanceof Double ? TextForm.format(SqlType.DOUBLE, value) : row.getString(column);
  }
}
