package io.accio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.config.Configuration;
import io.accio.engine.Accio;
import io.accio.workload.server.AccioServer;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real command in a child process. A start takes seconds, so each is used for much. */
@Timeout(300)
class ServeTest {
  private static final String LOCAL =
      "{server: {listen: 0, metrics: 0, drainSeconds: %s, queryLog: 'queries.log'}}";
  private static final String OTHERS_SESSIONS =
      "SELECT query FROM pg_stat_activity"
          + " WHERE datname = current_database() AND pid <> pg_backend_pid()"
          + " AND backend_type <> 'autovacuum worker'";

  private final List<AccioServer> started = new ArrayList<>();

  @TempDir Path folder;
  @TempDir Path logs;

  @AfterEach
  void killServers() {
    started.forEach(AccioServer::close);
  }

  @Test
  void startsReloadsDrainsAndStartsAgainWithAllThatItHeld() throws Exception {
    Database shop = PostgresServer.logging().createDatabase();
    shop.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, total int)",
        "INSERT INTO orders VALUES (1, 10), (2, 20)",
        "CREATE VIEW slow AS SELECT pg_sleep(200)::text AS nothing");
    write("shop.json", "{url: '%s', changes: 'log'}".formatted(shop.url()));
    write("local.json", LOCAL.formatted(60));

    AccioServer first = start(Map.of(), "serve", "-c", folder.toString());
    String password = first.await("The password of the user accio is (\\w+)\n");
    Database accio = first.as("accio", password);
    accio.execute(
        "CREATE MATERIALIZED VIEW revenue AS SELECT sum(total) FROM shop.orders",
        "CREATE REPLICA OF shop.orders",
        "CREATE TABLE notes (note text)",
        "CREATE USER ana PASSWORD 'anas-secret'",
        "GRANT SELECT ON revenue TO ana");
    checkStoreIsHeldBy(first);
    checkReloads(first, accio);
    checkMonitoring(first);
    checkDrain(first, accio, shop);
    assertThat(first.output() + Files.readString(folder.resolve("queries.log")))
        .contains("\"query\":\"CREATE USER ana PASSWORD ?\"", "\"sqlstate\":\"57P01\"")
        .doesNotContain("anas-secret", "pasted-secret");

    shop.execute("INSERT INTO orders VALUES (3, 30)");
    AccioServer second = start(Map.of(), "serve", "-c", folder.toString());
    Database again = second.as("accio", password);
    assertThat(second.output()).doesNotContain(password, "password");
    assertThat(second.as("ana", "anas-secret").query("TABLE revenue")).hasToString("[[60]]");
    assertThat(again.query("SELECT name, declared FROM accio.replicas"))
        .hasToString("[[orders, t]]");
    second.close();

    assertThat(Run.of("query", "-c", folder.toString(), "--format", "csv", "TABLE notes").out())
        .isEqualTo("note\ncommitted while draining\n");
    try (Accio embedded = Accio.open(Configuration.read(folder))) {
      assertThat(Run.of("query", "-c", folder.toString(), "TABLE notes").err())
          .as("the note of a server that was killed")
          .contains("in use by another Accio");
      embedded.session().execute("DROP MATERIALIZED VIEW revenue");
      embedded.session().execute("DROP REPLICA OF shop.orders");
    }
  }

  @Test
  void theDemosLineWorksAndIsTheOneInTheReadme() throws Exception {
    AccioServer demo =
        start(Map.of(), "demo", "--serve", "--folder", folder.toString(), "--listen", "0");
    String line = demo.await("(PGPASSWORD=.*)\n");
    String query = demo.await("(SELECT .*;)\n");
    assertThat(Files.readString(Path.of("../README.md")))
        .contains("./accio demo --serve")
        .contains(line.replaceFirst("=\\w+", "=…").replace("" + demo.port(), "5544"));

    Process psql =
        new ProcessBuilder("sh", "-c", line + " -X -c \"$0\"", query)
            .redirectErrorStream(true)
            .start();
    assertThat(new String(psql.getInputStream().readAllBytes(), UTF_8))
        .contains("AUTOMOBILE", "(5 rows)");
    demo.signal("TERM");
    assertThat(demo.awaitExit()).isZero();
  }

  @Test
  void aStartThatFailsSetsNoPasswordAndTheVariableGivesOne() throws Exception {
    write("local.json", "{}");
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + taken.getLocalPort();
      Run refused = Run.of("serve", "-c", folder.toString(), "--listen", address);
      assertThat(refused.status()).isEqualTo(1);
      assertThat(refused.err()).contains("Cannot listen on " + address, "--listen");
    }
    try (Accio embedded = Accio.open(Configuration.read(folder))) {
      assertThat(embedded.users().hasPassword("accio")).isFalse();
      embedded.users().setFirstPassword("forgotten");
    }

    AccioServer server =
        start(
            Map.of("ACCIO_PASSWORD", "chosen"), "serve", "-c", folder.toString(), "--listen", "0");
    assertThat(server.as("accio", "chosen").query("SELECT 1")).hasToString("[[1]]");
    assertThatThrownBy(server.as("accio", "forgotten")::connect).isInstanceOf(SQLException.class);
    assertThat(server.output()).doesNotContain("chosen");
  }

  @Test
  void saysWhatIsWrongWithItsOptions() {
    assertThat(Run.of("serve").err()).contains("needs -c FOLDER");
    assertThat(Run.of("serve", "-c", ".", "--listen", "here").err()).contains("HOST:PORT");
    assertThat(Run.of("demo", "--listen", "0").err()).contains("needs --serve");
  }

  private void checkStoreIsHeldBy(AccioServer server) throws IOException {
    Path store = folder.resolve("store/accio-store");
    assertThat(server.output()).contains("The store is in " + store);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(store)))
        .isEqualTo("rwx------");
    String held = "the server that listens on 127.0.0.1:" + server.port();
    assertThat(Run.of("query", "-c", folder.toString(), "TABLE revenue").err()).contains(held);
    assertThat(Run.of("serve", "-c", folder.toString()).err()).contains(held);
  }

  private void checkReloads(AccioServer server, Database accio) throws IOException {
    write("sizes.csv", "n\n7\n");
    write("files.json", "{url: 'file:sizes.csv'}");
    server.signal("HUP");
    server.await("has been reloaded");
    assertThat(accio.query("TABLE files.sizes")).hasToString("[[7]]");

    write("files.json", "{url: 'file:sizes.csv',\n password: pasted-secret}");
    server.signal("HUP");
    server.await("The old configuration stays in force.*files.json.*2");
    assertThatThrownBy(() -> accio.query("SELECT pg_reload_conf()"))
        .hasMessageContaining("files.json")
        .hasMessageContaining("stays in force");
    assertThat(accio.query("TABLE files.sizes")).hasToString("[[7]]");

    Files.delete(folder.resolve("files.json"));
    write("local.json", LOCAL.formatted(2));
    assertThat(accio.query("SELECT pg_reload_conf()")).hasToString("[[t]]");
    assertThatThrownBy(() -> accio.query("TABLE files.sizes")).hasMessageContaining("files");
  }

  private static void checkMonitoring(AccioServer server) throws IOException {
    assertThat(get(server, "/health")).isEqualTo("200 ok\n");
    assertThat(get(server, "/")).startsWith("404");
    assertThat(get(server, "/metrics"))
        .contains(
            "accio_reloads_total{result=\"failed\"} 2.0",
            "accio_reloads_total{result=\"ok\"} 2.0",
            "accio_statements_total{state=\"failed\"} 2.0",
            "accio_views{state=\"current\"} 1.0",
            "accio_source_bytes_total{source=\"files\"}",
            "process_open_fds")
        .doesNotContain("revenue", "SELECT");
  }

  private static void checkDrain(AccioServer server, Database accio, Database shop)
      throws Exception {
    try (Connection writer = accio.connect();
        Statement statement = writer.createStatement()) {
      writer.setAutoCommit(false);
      statement.execute("INSERT INTO notes VALUES ('committed while draining')");
      CompletableFuture<?> slow =
          CompletableFuture.runAsync(
              () -> accio.query("TABLE shop.slow"), task -> new Thread(task).start());
      while (shop.query(OTHERS_SESSIONS + " AND wait_event = 'PgSleep'").isEmpty()) {
        Thread.sleep(20);
      }
      server.signal("TERM");
      server.await("is stopping");
      assertThat(get(server, "/health")).isEqualTo("503 stopping\n");
      writer.commit();
      assertThatThrownBy(slow::join).hasRootCauseInstanceOf(SQLException.class);
    }
    assertThat(server.awaitExit()).isZero();
    for (int i = 0; i < 250 && !shop.query(OTHERS_SESSIONS).isEmpty(); i++) {
      Thread.sleep(20);
    }
    assertThat(shop.query(OTHERS_SESSIONS)).isEmpty();
  }

  private AccioServer start(Map<String, String> variables, String... arguments) throws IOException {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("ACCIO_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
    AccioServer server =
        new AccioServer(logs.resolve(started.size() + ".log"), environment, arguments);
    started.add(server);
    return server;
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
  }

  private static String get(AccioServer server, String path) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) URI.create(server.monitoringUrl() + path).toURL().openConnection();
    int status = request.getResponseCode();
    try (InputStream body = status == 200 ? request.getInputStream() : request.getErrorStream()) {
      return status + " " + new String(body.readAllBytes(), UTF_8);
    }
  }
}
