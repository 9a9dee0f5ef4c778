package io.accio.server.service;

import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.config.ListenAddress;
import io.accio.config.ServerConfig;
import io.accio.engine.Accio;
import io.accio.engine.access.Users;
import io.accio.engine.activity.QueryRecord;
import io.accio.server.Server;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An engine and its server, with the query log and the metrics. Safe to share between threads. */
public final class Service implements AutoCloseable {
  private final Supplier<Configuration> reader;
  private final ServerConfig atStart;
  private final Metrics metrics = new Metrics();
  private final Accio accio;
  private final Path store;
  private final Server server;
  private final @Nullable MonitoringEndpoint monitoring;
  private volatile @Nullable QueryLogWriter queryLog;
  private volatile boolean stopping;

  /**
   * Returns once it listens.
   *
   * @param reader reads the configuration, now and at each reload. That must name a storage.
   * @param password for the first user; null to leave theirs as it is
   */
  public Service(Supplier<Configuration> reader, @Nullable String password) {
    Configuration configuration = reader.get();
    this.reader = reader;
    this.atStart = configuration.local().server();
    this.accio = Accio.open(configuration);
    Server started = null;
    try {
      store = accio.administration().openStore();
      if (password != null) {
        accio.users().setFirstPassword(password);
      }
      EngineWarmup.run(accio);
      queryLog = openQueryLog(atStart);
      accio.activity().onQueryEnd(this::note);
      started = Server.start(accio, atStart, store);
      this.server = started;
      accio.administration().announce(server.address(), this::reload);
      this.monitoring = startMonitoring();
    } catch (RuntimeException e) {
      try (QueryLogWriter unusedLog = queryLog;
          accio;
          Server unused = started) {
        throw e;
      }
    }
  }

  public ListenAddress address() {
    return server.address();
  }

  /** Where the metrics and the health check are served. */
  public Optional<ListenAddress> monitoringAddress() {
    return Optional.ofNullable(monitoring).map(MonitoringEndpoint::address);
  }

  /** The folder of its store. */
  public Path storage() {
    return store;
  }

  public Users users() {
    return accio.users();
  }

  /** Puts the folder's configuration in force. If that is bad, it logs and throws the reason. */
  public synchronized void reload() {
    if (stopping) {
      throw new AccioException(ErrorCode.NOT_CURRENT, "The server is stopping.");
    }
    try {
      apply(reader.get());
      metrics.countReload(true);
    } catch (AccioException e) {
      throw refused(e);
    } catch (RuntimeException e) {
      // Its message may quote a file.
      throw refused(
          new AccioException(ErrorCode.INTERNAL, "Internal error: " + e.getClass().getName(), e));
    }
  }

  /** Ends every session now, so that a {@link #close} need not wait for them. */
  public void disconnectAll() {
    AccioException reason = new AccioException(ErrorCode.TERMINATED, "The server is stopping.");
    accio.activity().sessions().forEach(session -> session.terminate(reason));
  }

  /** Lets the clients' work finish, and then closes the sources and the store. */
  @Override
  public void close() {
    synchronized (this) {
      stopping = true;
    }
    try (monitoring;
        QueryLogWriter unused = queryLog;
        accio;
        server) {
      EventLog.info("The server is stopping.");
    }
    EventLog.info("The server has stopped.");
  }

  private void apply(Configuration configuration) {
    ServerConfig next = configuration.local().server();
    QueryLogWriter unusedLog = openQueryLog(next);
    try {
      server.reconfigure(next, () -> accio.reload(configuration));
      QueryLogWriter replaced = queryLog;
      queryLog = unusedLog;
      unusedLog = replaced;
    } finally {
      if (unusedLog != null) {
        unusedLog.close();
      }
    }
    if (!next.listen().equals(atStart.listen())
        || !Objects.equals(next.metrics(), atStart.metrics())) {
      EventLog.warn("A change to listen or metrics in local.json needs a restart.");
    }
  }

  private AccioException refused(AccioException reason) {
    metrics.countReload(false);
    // A configuration's errors are worded never to show a password or a URL.
    EventLog.warn("The old configuration stays in force. " + reason.getMessage());
    return reason.withHint("The old configuration stays in force.");
  }

  private @Nullable QueryLogWriter openQueryLog(ServerConfig config) {
    return config.queryLog() == null
        ? null
        : new QueryLogWriter(config.queryLog(), metrics::countDroppedLines);
  }

  private @Nullable MonitoringEndpoint startMonitoring() {
    if (atStart.metrics() == null) {
      return null;
    }
    metrics.watch(accio, server);
    return new MonitoringEndpoint(atStart.metrics(), metrics, this::trouble);
  }

  private void note(QueryRecord query) {
    metrics.count(query);
    QueryLogWriter log = queryLog;
    if (log != null) {
      log.add(query);
    }
  }

  /** A source that is down is no reason to restart the server, or to keep clients away from it. */
  private Optional<String> trouble() {
    if (stopping) {
      return Optional.of("stopping");
    }
    return accio.administration().status().storeWorks()
        ? Optional.empty()
        : Optional.of("the store has failed");
  }
}
