package io.accio.transfer.feed.pump;

import io.accio.catalog.SqlFunction;
import io.accio.config.SourceConfig;
import io.accio.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The connection on which a feed asks about its log. It is not the pool's, so that queries cannot
 * keep a feed waiting. Threads take turns, and it is opened again after it has broken.
 */
public final class Control implements AutoCloseable {
  private static final Duration SILENCE = Duration.ofSeconds(60);

  private final Source source;
  private final List<String> setup;
  private volatile @Nullable Connection connection;
  private volatile boolean closed;

  /** Connects to nothing yet. The statements run after those of the source's dialect. */
  public Control(Source source, List<String> setup) {
    this.source = source;
    this.setup = setup;
  }

  /** Opens a connection outside the pool, with the session that queries have and more. */
  public static Connection connect(Source source, SourceConfig config, List<String> setup)
      throws SQLException {
    Connection opened = source.dialect().connect(config);
    try {
      opened.setNetworkTimeout(Runnable::run, (int) SILENCE.toMillis());
      execute(opened, source.dialect().setup());
      execute(opened, setup);
      return opened;
    } catch (SQLException e) {
      abort(opened);
      throw e;
    }
  }

  public static void execute(Connection connection, List<String> statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Ends a connection even if a thread is waiting on it. */
  public static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException ignored) {
      // It is of no more use either way.
    }
  }

  public synchronized <T> T run(SqlFunction<Connection, T> work) throws SQLException {
    Connection open = connection;
    if (!closed && (open == null || open.isClosed())) {
      open = connect(source, source.config(), setup);
      connection = open;
    }
    if (closed || open == null) {
      close();
      throw new SQLException("its feed has been closed.");
    }
    return work.apply(open);
  }

  public void execute(String sql) throws SQLException {
    run(
        open -> {
          execute(open, List.of(sql));
          return true;
        });
  }

  @Override
  public void close() {
    closed = true;
    Connection open = connection;
    if (open != null) {
      abort(open);
    }
  }
}
