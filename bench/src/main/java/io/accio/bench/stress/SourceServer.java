package io.accio.bench.stress;

import com.google.common.collect.ImmutableList;
import io.accio.workload.server.Database;
import io.accio.workload.server.FaultyProxy;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import io.accio.workload.server.ServerOptions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source on a server of its own, which a run can monitor, break and restart. */
final class SourceServer implements AutoCloseable {
  /** What differs between the servers. Accio logs in as {@code reader}. */
  enum Product {
    POSTGRES(
        "(SELECT generate_series(1, %d::bigint) AS i) numbers",
        "pg_sleep(0.01)::text",
        List.of("CREATE ROLE reader LOGIN PASSWORD 'reading'", "GRANT pg_read_all_data TO reader"),
        "SELECT pid, state <> 'idle', wait_event = 'PgSleep' FROM pg_stat_activity WHERE usename = 'reader' AND backend_type IN ('client backend', 'walsender')",
        "SELECT pg_terminate_backend(%d)",
        "SELECT pg_cancel_backend(%d)"),
    MARIADB(
        "(SELECT CAST(seq AS SIGNED) AS i FROM seq_1_to_%d) numbers",
        "sleep(0.01 + i * 0)",
        List.of("GRANT SELECT, SHOW VIEW ON data.* TO reader IDENTIFIED BY 'reading'"),
        "SELECT id, info IS NOT NULL, state = 'User sleep' FROM information_schema.processlist WHERE user = 'reader'",
        "KILL CONNECTION %d",
        "KILL QUERY %d");

    private final String numbers;
    private final String nap;
    private final ImmutableList<String> account;
    private final String sessions;
    private final String kill;
    private final String cancel;

    Product(
        String numbers,
        String nap,
        List<String> account,
        String sessions,
        String kill,
        String cancel) {
      this.numbers = numbers;
      this.nap = nap;
      this.account = ImmutableList.copyOf(account);
      this.sessions = sessions;
      this.kill = kill;
      this.cancel = cancel;
    }

    /** A FROM item whose column {@code i} counts from 1, and which is never stored. */
    String numbers(long count) {
      return numbers.replace("%d", Long.toString(count));
    }

    /** An expression over {@link #numbers} that takes a hundredth of a second. */
    String nap() {
      return nap;
    }
  }

  record Session(long id, boolean busy, boolean napping) {}

  private static final int NO_SUCH_SESSION = 1094;

  private final String name;
  private final Product product;
  private final ServerOptions options;
  private final FaultyProxy proxy;
  private volatile Server server;
  private boolean stopped;
  private @Nullable Connection watcher;

  private record Server(Database lobby, Database data, int port, Runnable stop) {}

  SourceServer(String name, Product product, ServerOptions options) {
    this.name = name;
    this.product = product;
    this.options = options;
    this.server = start();
    this.proxy = new FaultyProxy(server.port());
    server.lobby().execute("CREATE DATABASE data");
    server.data().execute(product.account);
  }

  String name() {
    return name;
  }

  Product product() {
    return product;
  }

  FaultyProxy proxy() {
    return proxy;
  }

  /** The database, with every privilege. */
  Database data() {
    return server.data();
  }

  String url(boolean throughProxy) {
    Database database = server.data().as("reader", "reading");
    return (throughProxy ? database.throughPort(proxy.port()) : database).url();
  }

  /** Accio's sessions, as the server lists them. */
  synchronized List<Session> sessions() {
    try (Statement statement = watcher().createStatement();
        ResultSet rows = statement.executeQuery(product.sessions)) {
      List<Session> sessions = new ArrayList<>();
      while (rows.next()) {
        sessions.add(new Session(rows.getLong(1), rows.getBoolean(2), rows.getBoolean(3)));
      }
      return sessions;
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot list the sessions of " + name, e);
    }
  }

  synchronized List<Session> sessionsIfUp() {
    return stopped ? List.of() : sessions();
  }

  boolean isBusy() {
    return sessions().stream().anyMatch(Session::busy);
  }

  boolean isNapping() {
    return sessions().stream().anyMatch(Session::napping);
  }

  void killSessions() {
    toEachSession(product.kill);
  }

  void cancelStatements() {
    toEachSession(product.cancel);
  }

  synchronized void stopServer() {
    stopped = true;
    proxy.refuse();
    try (Connection unused = watcher) {
      watcher = null;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    } finally {
      server.stop().run();
    }
  }

  synchronized void startServer() {
    server = start();
    stopped = false;
    proxy.leadTo(server.port());
  }

  @Override
  public void close() {
    try (proxy) {
      stopServer();
    }
  }

  private synchronized void toEachSession(String command) {
    for (Session session : sessions()) {
      try (Statement statement = watcher().createStatement()) {
        statement.execute(command.replace("%d", Long.toString(session.id())));
      } catch (SQLException e) {
        if (e.getErrorCode() != NO_SUCH_SESSION) {
          throw new IllegalStateException("Cannot reach a session of " + name, e);
        }
      }
    }
  }

  private Connection watcher() throws SQLException {
    if (watcher == null) {
      watcher = server.lobby().connect();
    }
    return watcher;
  }

  private Server start() {
    if (product == Product.POSTGRES) {
      PostgresServer started = PostgresServer.start(options);
      return new Server(
          started.database("postgres"), started.database("data"), started.port(), started::close);
    }
    MariaDbServer started = MariaDbServer.start(options);
    return new Server(
        started.database("mysql"), started.database("data"), started.port(), started::close);
  }
}
