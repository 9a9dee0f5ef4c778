package io.accio.source.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.accio.catalog.Catalog;
import io.accio.catalog.Declarations;
import io.accio.catalog.Table;
import io.accio.catalog.TableEntry;
import io.accio.config.ErrorCode;
import io.accio.dialect.Dialect;
import io.accio.source.duckdb.DuckDbColumns;
import io.accio.source.jdbc.ResultSets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Each file is a table, named as the file is, with or without its extension. */
final class FilesCatalog implements Catalog {
  private static final int CACHED_FILES = 1_000;

  /** Spreadsheets keep their lock files beside the open one, under names that start so. */
  private static final Pattern DATA_FILE =
      Pattern.compile("(?is)(?!\\.|~\\$).+\\.(csv|tsv|jsonl|ndjson|parquet)");

  /** Describing a text file reads all of it, so that is done once for each of its versions. */
  private record Version(DataFile file, long size, FileTime modified) {}

  private final String source;
  private final FileUrl url;
  private final Dialect dialect;
  private final Cache<Version, Table> described =
      Caffeine.newBuilder().maximumSize(CACHED_FILES).build();

  FilesCatalog(String source, FileUrl url, Dialect dialect) {
    this.dialect = dialect;
    this.source = source;
    this.url = url;
  }

  @Override
  public String defaultSchema(Connection connection) {
    return DataFile.SCHEMA;
  }

  @Override
  public List<String> schemas(Connection connection) {
    return List.of(DataFile.SCHEMA);
  }

  @Override
  public List<TableEntry> tables(Connection connection, String schema) throws SQLException {
    return files(schema).stream()
        .map(FilesCatalog::stem)
        .distinct()
        .map(name -> new TableEntry(name, Table.Form.FILE))
        .toList();
  }

  @Override
  public Declarations declarations() {
    return Declarations.NONE;
  }

  @Override
  public Optional<Table> table(Connection connection, String schema, String name)
      throws SQLException {
    List<Path> matches = named(schema, name);
    if (matches.isEmpty()) {
      return Optional.empty();
    }
    DataFile file = new DataFile(source, name, matches.get(0), url);
    if (matches.size() > 1) {
      throw file.unreadable(
          "%1$s has the same name. Write the one that you mean in full, as in %2$s.\"%1$s\"."
              .formatted(fileName(matches.get(1)), source));
    }
    try {
      Version version =
          new Version(file, Files.size(file.path()), Files.getLastModifiedTime(file.path()));
      Table table = described.getIfPresent(version);
      if (table == null) {
        table = describe(connection, file);
        described.put(version, table);
      }
      return Optional.of(table);
    } catch (SQLException e) {
      if (dialect.errorCode(e) == ErrorCode.INVALID_VALUE) {
        throw file.unreadable(dialect.reason(e));
      }
      throw e;
    } catch (IOException e) {
      throw new SQLException("it cannot read " + e.getMessage(), e);
    }
  }

  @Override
  public List<Path> files(Connection connection, Table table) throws SQLException {
    return named(table.schema(), table.name());
  }

  @Override
  public Optional<String> whyNoTable(String name) {
    Pattern namesake = Pattern.compile("(?is)" + Pattern.quote(name) + "(\\..*)?");
    try (Stream<Path> entries = Files.list(url.path())) {
      return entries
          .filter(path -> namesake.matcher(fileName(path)).matches() && !isDataFile(path))
          .sorted()
          .findFirst()
          .map(FilesCatalog::whyNotRead);
    } catch (IOException notAFolder) {
      return Optional.empty();
    }
  }

  private static String whyNotRead(Path path) {
    String name = fileName(path);
    if (Files.isDirectory(path)) {
      return name + " is a folder, which is not read. Make it a source of its own.";
    } else if (name.matches("(?is).*\\.(gz|zst|bz2|xz|zip)")) {
      return name + " is compressed, and so is not read. Unpack it.";
    }
    return name
        + " is not a .csv, .tsv, .jsonl, .ndjson or .parquet file."
        + (name.matches("(?is).*\\.json")
            ? " Save it as .jsonl, with one object on each line."
            : "");
  }

  private static Table describe(Connection connection, DataFile file)
      throws SQLException, IOException {
    String extension = fileName(file.path()).substring(stem(file.path()).length());
    return switch (extension.toLowerCase(Locale.ROOT)) {
      case ".parquet" -> parquet(connection, file);
      case ".jsonl", ".ndjson" -> JsonLines.describe(new Scans(connection), file);
      default -> new CsvTable(new Scans(connection), file, CsvLayout.of(file)).describe();
    };
  }

  private static Table parquet(Connection connection, DataFile file) throws SQLException {
    // Most writers leave NaN out of a row group's bounds, though it is the greatest float.
    String from = file.readBy("read_parquet", "can_have_nan = true");
    return file.table(
        from,
        ResultSets.query(
            connection,
            "DESCRIBE FROM " + from,
            row -> DuckDbColumns.of(row.getString(1), row.getString(2), true)));
  }

  private List<Path> named(String schema, String name) throws SQLException {
    return files(schema).stream()
        .filter(path -> stem(path).equals(name) || fileName(path).equals(name))
        .toList();
  }

  private List<Path> files(String schema) throws SQLException {
    if (!schema.equals(DataFile.SCHEMA)) {
      return List.of();
    }
    if (!Files.isDirectory(url.path())) {
      if (!isDataFile(url.path())) {
        throw new SQLException(
            url.path() + " is not a .csv, .tsv, .jsonl, .ndjson or .parquet file.");
      }
      return List.of(url.path());
    }
    try (Stream<Path> entries = Files.list(url.path())) {
      return entries.filter(FilesCatalog::isDataFile).filter(this::liesInside).sorted().toList();
    } catch (IOException e) {
      throw new SQLException("it cannot list " + e.getMessage(), e);
    }
  }

  /** DuckDB would not follow a link out of the folder, and our own look at the file must not. */
  private boolean liesInside(Path file) {
    try {
      return file.toRealPath().startsWith(url.path().toRealPath());
    } catch (IOException gone) {
      return false;
    }
  }

  private static boolean isDataFile(Path path) {
    return DATA_FILE.matcher(fileName(path)).matches() && Files.isRegularFile(path);
  }

  private static String fileName(Path path) {
    return String.valueOf(path.getFileName());
  }

  private static String stem(Path path) {
    return fileName(path).substring(0, fileName(path).lastIndexOf('.'));
  }
}
