package io.accio.bench.stress;

import static com.google.common.base.Preconditions.checkState;

import io.accio.bench.stress.SourceServer.Product;
import io.accio.workload.server.AccioServer;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/**
 * {@code accio serve} over the {@link Mix} and the {@link Bank}, and what is done to disturb it.
 */
final class SoakedServer implements AutoCloseable {
  /** Following the bank's log takes three of them. */
  private static final int BANK_CONNECTIONS = StressServers.MAX_CONNECTIONS + 3;

  /** A reader of a log waits up to 10 seconds before it tries again. */
  private static final Duration RECOVERY = Duration.ofSeconds(15);

  private static final Duration GLANCE = Duration.ofMillis(100);

  private final StressServers servers;
  private final Mix mix;
  private final Bank bank;
  private final Path folder;
  private final AccioServer process;
  private final Database superuser;
  private final Database analyst;

  /** For each source that was disturbed, from when on its queries must work again. */
  private final Map<String, Long> recoveries = new ConcurrentHashMap<>();

  private int reloads;

  SoakedServer(StressServers servers, int clients, String heap) throws IOException {
    this.servers = servers;
    this.mix = new Mix(servers);
    this.bank =
        new Bank(
            servers.add(
                Bank.NAME,
                Product.POSTGRES,
                PostgresServer.LOGICAL.with("max_slot_wal_keep_size", "1GB")));
    this.folder = servers.newFolder();
    for (SourceServer site : servers.sites()) {
      describe(site);
    }
    Files.writeString(folder.resolve("extra.csv"), "n\n7\n");
    Files.writeString(
        folder.resolve("local.json"),
        """
        {"memoryLimit": "1GB", "server": {"listen": 0, "metrics": 0, "maxConnections": %s,
         "queryLog": "queries.log", "queryLogSize": "1MB"}}"""
            .formatted(2 * clients + 10));
    String password = UUID.randomUUID().toString();
    String options = "-Xms%1$s -Xmx%1$s %2$s".formatted(heap, Footprint.RESIDENT_HEAP);
    this.process =
        new AccioServer(
            folder.resolve("server.log"),
            Map.of("ACCIO_PASSWORD", password, "ACCIO_JAVA_OPTIONS", options),
            "serve",
            "-c",
            folder.toString());
    this.superuser = process.as("accio", password);
    this.analyst = process.as("analyst", password);
    superuser.execute(
        "CREATE MATERIALIZED VIEW totals AS " + Bank.TOTALS,
        "CREATE TABLE counters (client int PRIMARY KEY, n int NOT NULL)",
        "INSERT INTO counters SELECT i, 0 FROM generate_series(0, " + clients + ") i",
        "CREATE USER analyst PASSWORD '" + password + "'",
        "GRANT TEMPORARY ON DATABASE accio TO analyst",
        "GRANT SELECT ON totals TO analyst",
        "GRANT SELECT, UPDATE ON counters TO analyst");
    for (SourceServer site : servers.sites()) {
      superuser.execute("GRANT SELECT ON SOURCE " + site.name() + " TO analyst");
    }
  }

  static int cap(SourceServer site) {
    return site.name().equals(Bank.NAME) ? BANK_CONNECTIONS : StressServers.MAX_CONNECTIONS;
  }

  AccioServer process() {
    return process;
  }

  Mix mix() {
    return mix;
  }

  Bank bank() {
    return bank;
  }

  List<SourceServer> sites() {
    return servers.sites();
  }

  /** All but the bank. */
  List<SourceServer> mixSites() {
    return sites().stream().filter(site -> !site.name().equals(Bank.NAME)).toList();
  }

  Database account(boolean privileged) {
    return privileged ? superuser : analyst;
  }

  /** Whether a source that the SQL names has been down or changed since then. */
  boolean wasDisturbed(String sql, long since) {
    return recoveries.entrySet().stream()
        .anyMatch(source -> sql.contains(source.getKey() + ".") && source.getValue() > since);
  }

  void restart(SourceServer site) {
    recoveries.put(site.name(), Long.MAX_VALUE);
    site.stopServer();
    site.startServer();
    recoveries.put(site.name(), System.nanoTime() + RECOVERY.toNanos());
  }

  /** Changes a source, adds another, tries a bad file, and removes what it has added. */
  void reload(SourceServer changed) throws Exception {
    Path extra = folder.resolve("extra.json");
    reloads++;
    describe(changed);
    Files.writeString(extra, "{\"url\": \"file:extra.csv\"}");
    recoveries.put(changed.name(), Long.MAX_VALUE);
    hangUp("ok");
    recoveries.put(changed.name(), System.nanoTime() + RECOVERY.toNanos());
    Files.writeString(extra, "{\"url\": ");
    hangUp("failed");
    checkState(
        superuser.query("TABLE extra.extra").equals(List.of(List.of("7"))),
        "A source that was added gives wrong rows.");
    Files.delete(extra);
    superuser.query("SELECT pg_reload_conf()");
  }

  long metric(String start) throws IOException {
    return ServerFootprint.sum(ServerFootprint.metrics(process), start);
  }

  static void await(String complaint, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      checkState(System.nanoTime() - start < Clients.PATIENCE.toNanos(), complaint);
      Thread.sleep(GLANCE.toMillis());
    }
  }

  @Override
  public void close() {
    process.close();
  }

  private void hangUp(String result) throws Exception {
    String counter = "accio_reloads_total{result=\"" + result + "\"}";
    long before = metric(counter);
    process.signal("HUP");
    await("SIGHUP did not raise " + counter, () -> metric(counter) > before);
  }

  private void describe(SourceServer site) throws IOException {
    Map<String, Object> keys = new HashMap<>();
    keys.put("maxConnections", cap(site));
    keys.put("timeoutSeconds", 600 + reloads);
    if (site.name().equals(Bank.NAME)) {
      keys.put("changes", "log");
    }
    StressServers.describe(site, true, keys, folder);
  }
}
