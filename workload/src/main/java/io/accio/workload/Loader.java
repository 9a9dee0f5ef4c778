package io.accio.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.accio.workload.server.Database;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** Puts a workload's tables into a database, with their primary keys and with statistics. */
public final class Loader {
  private static final int BATCH_ROWS = 10_000;

  private final Workload workload;
  private final Connection connection;

  private Loader(Workload workload, Connection connection) {
    this.workload = workload;
    this.connection = connection;
  }

  public static void load(Workload workload, Database database) {
    load(workload, workload.tableNames(), database);
  }

  public static void load(Workload workload, Collection<String> tables, Database database) {
    try (Connection connection = database.connect()) {
      Loader loader = new Loader(workload, connection);
      for (TableDefinition table : definitions(workload, tables)) {
        switch (database.product()) {
          case POSTGRES -> loader.copyIntoPostgres(table);
          case DUCKDB -> loader.copyIntoDuckDb(table);
          case MARIADB -> loader.insert(table, "ANALYZE TABLE ");
          case SQLITE -> loader.insert(table, "ANALYZE ");
        }
      }
    } catch (SQLException | IOException e) {
      throw failure(workload, database, e);
    }
  }

  /** Writes each table to {@code TABLE.parquet} in a folder. Its char(n) values are not padded. */
  public static void writeParquet(Workload workload, Collection<String> tables, Path folder) {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
      Files.createDirectories(folder);
      Loader loader = new Loader(workload, connection);
      for (TableDefinition table : definitions(workload, tables)) {
        loader.copyIntoDuckDb(table);
        Path file = folder.resolve(table.name() + ".parquet");
        loader.execute("COPY " + table.name() + " TO " + literal(file) + " (FORMAT parquet)");
        loader.execute("DROP TABLE " + table.name());
      }
    } catch (SQLException | IOException e) {
      throw failure(workload, folder, e);
    }
  }

  private void copyIntoPostgres(TableDefinition table) throws SQLException, IOException {
    execute(table.createWithoutKey());
    PGConnection postgres = connection.unwrap(PGConnection.class);
    String copy = "COPY " + table.name() + " FROM STDIN CSV";
    Optional<Path> file = workload.csvFile(table.name());
    if (file.isPresent()) {
      try (OutputStream stream = new PGCopyOutputStream(postgres, copy + " ESCAPE '\\'")) {
        Files.copy(file.get(), stream);
      }
    } else {
      writeCsv(table, new PGCopyOutputStream(postgres, copy));
    }
    execute(table.addKey());
    // Frozen pages leave no clean-up for the first queries to pay for.
    execute("VACUUM (FREEZE, ANALYZE) " + table.name());
  }

  private void copyIntoDuckDb(TableDefinition table) throws SQLException, IOException {
    Path file = Files.createTempFile("accio-load-", ".csv");
    try {
      writeCsv(table, Files.newOutputStream(file));
      execute(table.create());
      execute(
          "COPY %s FROM %s (FORMAT csv, AUTO_DETECT false, HEADER false, ALLOW_QUOTED_NULLS false)"
              .formatted(table.name(), literal(file)));
    } finally {
      Files.delete(file);
    }
  }

  private void insert(TableDefinition table, String analyze) throws SQLException {
    execute(table.create());
    String marks = String.join(", ", Collections.nCopies(table.columns().size(), "?"));
    connection.setAutoCommit(false);
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table.name() + " VALUES (" + marks + ")")) {
      for (List<List<@Nullable String>> batch :
          Iterables.partition(workload.rows(table.name()), BATCH_ROWS)) {
        for (List<@Nullable String> row : batch) {
          for (int column = 0; column < row.size(); column++) {
            insert.setString(column + 1, row.get(column));
          }
          insert.addBatch();
        }
        insert.executeBatch();
      }
    }
    connection.commit();
    connection.setAutoCommit(true);
    execute(analyze + table.name());
  }

  /** Quotes every value, so that only NULL is an empty field. */
  private void writeCsv(TableDefinition table, OutputStream stream) throws IOException {
    try (Writer writer = new BufferedWriter(new OutputStreamWriter(stream, UTF_8))) {
      for (List<@Nullable String> row : workload.rows(table.name())) {
        String separator = "";
        for (String value : row) {
          writer.write(separator);
          if (value != null) {
            writer.write('"' + value.replace("\"", "\"\"") + '"');
          }
          separator = ",";
        }
        writer.write('\n');
      }
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static List<TableDefinition> definitions(Workload workload, Collection<String> tables) {
    if (!workload.tableNames().containsAll(tables)) {
      throw new IllegalArgumentException(tables + " are not all among " + workload.tableNames());
    }
    return workload.tables().stream().filter(table -> tables.contains(table.name())).toList();
  }

  private static String literal(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }

  private static IllegalStateException failure(Workload workload, Object target, Exception cause) {
    return new IllegalStateException(
        "Could not load " + workload.name() + " into " + target + ": " + cause.getMessage(), cause);
  }
}
