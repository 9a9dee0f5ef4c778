package io.accio.bench;

import io.accio.workload.BenchmarkQuery;
import io.accio.workload.Loader;
import io.accio.workload.Workload;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import io.accio.workload.server.ServerOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A workload's PostgreSQL servers, kept in the cache. Each holds every table, so one load serves
 * all layouts: a layout only chooses which server a query reads a table from.
 */
final class BenchmarkSources implements AutoCloseable {
  static final String LOADED = "bench";

  private final Workload workload;
  private final Path folder;
  private final PrintWriter progress;
  private final Map<String, PostgresServer> servers = new LinkedHashMap<>();

  private BenchmarkSources(Workload workload, Path folder, PrintWriter progress) {
    this.workload = workload;
    this.folder = folder;
    this.progress = progress;
  }

  /** Any lower {@code wal_level} would not start on a slot that an interrupted run has left. */
  static BenchmarkSources start(Workload workload, Path cache, PrintWriter progress) {
    return start(workload, cache, PostgresServer.LOGICAL, progress);
  }

  static BenchmarkSources start(
      Workload workload, Path cache, ServerOptions options, PrintWriter progress) {
    BenchmarkSources sources =
        new BenchmarkSources(workload, cache.resolve(workload.name()), progress);
    try {
      workload.sources().forEach(name -> sources.startServer(name, options));
      return sources;
    } catch (RuntimeException e) {
      sources.close();
      throw e;
    }
  }

  /** The first server's database, which like the others' holds everything. */
  Database whole() {
    return servers.values().iterator().next().database(LOADED);
  }

  PostgresServer server(String source) {
    return Objects.requireNonNull(servers.get(source));
  }

  List<ExpectedAnswer> answers(List<BenchmarkQuery> queries) throws IOException {
    return new AnswerChecker(
            whole(), workload.referenceIndexes(), folder.resolve("answers"), progress)
        .answers(queries);
  }

  /** Makes each source reachable both directly and through the link. */
  Routes route(Link link) throws IOException {
    Map<String, String> urls = new LinkedHashMap<>();
    for (Map.Entry<String, PostgresServer> server : servers.entrySet()) {
      Database database = server.getValue().database(LOADED);
      int port = link.forwardTo(server.getValue().port());
      urls.put(server.getKey(), database.url());
      urls.put(Routes.linked(server.getKey()), database.throughPort(port).url());
    }
    return new Routes(urls, link);
  }

  @Override
  public void close() {
    servers.values().forEach(PostgresServer::close);
  }

  private void startServer(String name, ServerOptions options) {
    PostgresServer server = PostgresServer.start(options.keptIn(folder.resolve(name)));
    servers.put(name, server);
    Database admin = server.database("postgres");
    if (admin.query("SELECT 1 FROM pg_database WHERE datname = '" + LOADED + "'").isEmpty()) {
      // The database gets its name last, so an interrupted load is never taken for a whole one.
      admin.execute("DROP DATABASE IF EXISTS loading", "CREATE DATABASE loading");
      for (String table : workload.tableNames()) {
        progress.println("Loading " + table + " into " + name + ", once");
        Loader.load(workload, List.of(table), server.database("loading"));
      }
      admin.execute("ALTER DATABASE loading RENAME TO " + LOADED, "CHECKPOINT");
    }
  }
}
