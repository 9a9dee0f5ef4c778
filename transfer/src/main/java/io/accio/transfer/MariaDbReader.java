package io.accio.transfer;

import io.accio.catalog.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;

/** Reads MariaDB and MySQL on one connection, since they export no snapshot. */
public final class MariaDbReader implements Reader {
  private static final int NO_SUCH_TABLE = 1146;

  @Override
  public String name() {
    return "mariadb";
  }

  @Override
  public boolean suits(String dialect) {
    return dialect.equals(name()) || dialect.equals("mysql");
  }

  @Override
  public Transaction open(Connection connection) {
    return new ConsistentRead(connection);
  }

  private static final class ConsistentRead extends JdbcTransaction {
    private static final int NEWER_THAN_SNAPSHOT = 1412;

    private final Connection connection;
    private List<Table> tables = List.of();

    ConsistentRead(Connection connection) {
      super(connection);
      this.connection = connection;
    }

    /**
     * InnoDB takes the snapshot at the first read of a row, so the metadata locks, which the
     * transaction keeps, come before it.
     */
    @Override
    public Optional<String> begin(List<Table> tables, boolean share) throws SQLException {
      this.tables = tables.stream().filter(t -> t.form() != Table.Form.NATIVE_QUERY).toList();
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        statement.addBatch("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        statement.addBatch("START TRANSACTION READ ONLY");
        for (Table table : this.tables) {
          statement.addBatch("DO (SELECT 1 FROM " + table.from() + " WHERE false)");
        }
        statement.executeBatch();
      } catch (SQLException e) {
        throw unlessStale(e);
      }
      return Optional.empty();
    }

    @Override
    public boolean read(ReadTask task, BatchSink sink) throws SQLException {
      try {
        return super.read(task, sink);
      } catch (SQLException e) {
        throw unlessStale(e);
      }
    }

    /** The server sends rows unasked, so taking them one by one costs no round trip. */
    @Override
    int nextFetchSize(int previous, long widestRow) {
      return 1;
    }

    @Override
    public void close() throws SQLException {
      super.close();
      try (Statement statement = connection.createStatement()) {
        statement.execute("ROLLBACK");
      }
    }

    private SQLException unlessStale(SQLException failure) {
      int code = failure.getErrorCode();
      if (!tables.isEmpty() && (code == NO_SUCH_TABLE || code == NEWER_THAN_SNAPSHOT)) {
        throw new TablesChangedException(tables);
      }
      return failure;
    }
  }
}
