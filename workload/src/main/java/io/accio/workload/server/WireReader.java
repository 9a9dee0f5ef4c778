package io.accio.workload.server;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGResultSetMetaData;
import org.postgresql.jdbc.PgResultSet;

/**
 * Reads answers as a server of PostgreSQL's protocol sends them: with their types' oids, and each
 * value's bytes in text and in binary. A database's own types are shown as Accio describes them.
 */
public final class WireReader implements AutoCloseable {
  private static final int RECORD = 2249;
  private static final int CITEXT = 16_384;

  /**
   * An answer in both formats.
   *
   * @param columns each as its name and its type's oid
   * @param binary each value in hexadecimal
   */
  public record Result(
      List<String> columns,
      List<List<@Nullable String>> text,
      List<List<@Nullable String>> binary) {}

  private final Map<Integer, Integer> described = new HashMap<>();
  private final Set<Integer> arrays = new HashSet<>();
  private final Connection text;
  private final Connection binary;

  /**
   * @param types a PostgreSQL database that has every type of the answers
   */
  public WireReader(Database server, Database types) throws SQLException {
    String query =
        """
        SELECT t.oid, t.typinput = 'array_in'::regproc,
          CASE WHEN t.oid < 16384 THEN t.oid::int WHEN t.typname = 'citext' THEN 16384
            WHEN t.typname = '_citext' THEN 16385 WHEN t.typtype = 'c' THEN 2249
            WHEN e.typtype = 'c' THEN 2287 WHEN t.typcategory = 'A' THEN 1009 ELSE 25 END
        FROM pg_type t LEFT JOIN pg_type e ON e.oid = t.typelem
        """;
    Set<Integer> all = new HashSet<>(Set.of(CITEXT, CITEXT + 1));
    for (List<@Nullable String> row : types.query(query)) {
      all.add(number(row, 0));
      if (server.equals(types)) {
        described.put(number(row, 0), number(row, 2));
      }
      if ("t".equals(row.get(1))) {
        arrays.add(number(row, 2));
      }
    }
    Properties forced = new Properties();
    forced.setProperty("prepareThreshold", "-1");
    forced.setProperty("binaryTransferEnable", Joiner.on(',').join(all));
    text = DriverManager.getConnection(server.url());
    binary = DriverManager.getConnection(server.url(), forced);
  }

  /** In both of its sessions. */
  public void execute(String sql) throws SQLException {
    for (Connection connection : List.of(text, binary)) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  public Result query(String sql) throws SQLException {
    List<String> columns = new ArrayList<>();
    List<List<@Nullable String>> texts = read(text, sql, columns, false);
    return new Result(columns, texts, read(binary, sql, new ArrayList<>(), true));
  }

  @Override
  public void close() throws SQLException {
    try (text) {
      binary.close();
    }
  }

  private List<List<@Nullable String>> read(
      Connection connection, String sql, List<String> columns, boolean inBinary)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      PgResultSet results = statement.executeQuery(sql).unwrap(PgResultSet.class);
      PGResultSetMetaData formats = (PGResultSetMetaData) results.getMetaData();
      int width = results.getMetaData().getColumnCount();
      for (int i = 1; i <= width; i++) {
        checkState((formats.getFormat(i) == 1) == inBinary, "Column %s has the other format.", i);
        columns.add(results.getMetaData().getColumnLabel(i) + ":" + own(results.getColumnOID(i)));
      }
      List<List<@Nullable String>> rows = new ArrayList<>();
      while (results.next()) {
        List<@Nullable String> row = new ArrayList<>();
        for (int i = 1; i <= width; i++) {
          row.add(
              inBinary ? hex(results.getBytes(i), results.getColumnOID(i)) : results.getString(i));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  private @Nullable String hex(byte @Nullable [] value, int oid) {
    if (value == null) {
      return null;
    }
    replaceOids(ByteBuffer.wrap(value), own(oid));
    return HexFormat.of().formatHex(value);
  }

  /** An array names the type of its elements, and a record that of each field. */
  private void replaceOids(ByteBuffer value, int type) {
    if (type == RECORD) {
      for (int fields = value.getInt(); fields > 0; fields--) {
        replaceInItem(value, replaceOid(value));
      }
    } else if (arrays.contains(type)) {
      int dimensions = value.getInt();
      int element = replaceOid(value.position(2 * Integer.BYTES));
      value.position(value.position() + dimensions * 2 * Integer.BYTES);
      while (value.hasRemaining()) {
        replaceInItem(value, element);
      }
    }
  }

  private int replaceOid(ByteBuffer value) {
    int oid = own(value.getInt(value.position()));
    value.putInt(oid);
    return oid;
  }

  private void replaceInItem(ByteBuffer value, int type) {
    int length = value.getInt();
    if (length > 0) {
      replaceOids(value.slice(value.position(), length), type);
      value.position(value.position() + length);
    }
  }

  private int own(int oid) {
    return described.getOrDefault(oid, oid);
  }

  private static int number(List<@Nullable String> row, int column) {
    return Integer.parseInt(requireNonNull(row.get(column)));
  }
}
