package io.accio.server.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import io.accio.config.Configuration;
import io.accio.server.TestServer;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Runs real clients, as scripts in the resource folder {@code clients}, against Accio and against a
 * PostgreSQL that has the same tables. Both show those of {@code shop.sql} in the schema {@code
 * shop}. A script gets its server in the PG variables, and must drop what it creates.
 */
public final class Clients {
  private static final Supplier<Database> SOURCE = Suppliers.memoize(() -> shop("SELECT"));
  private static final Supplier<Database> REFERENCE =
      Suppliers.memoize(
          () ->
              shop(
                  "ALTER SCHEMA public RENAME TO shop; CREATE SCHEMA public; ALTER SCHEMA sales RENAME TO \"shop.sales\""));
  private static final Supplier<TestServer> SERVER = Suppliers.memoize(Clients::start);

  private Clients() {}

  /** Accio's server, which all tests of clients share. */
  public static TestServer server() {
    return SERVER.get();
  }

  /** The PostgreSQL database that it is compared with. */
  public static Database reference() {
    return REFERENCE.get();
  }

  /** Checks that a script ends well on both servers, and prints the same. */
  public static void assertSameOutput(String script) {
    assertThat(onAccio(script)).isEqualTo(onPostgres(script)).isNotBlank();
  }

  /** What a script prints, which must end well. */
  public static String onAccio(String script) {
    return run(script, List.of());
  }

  public static String onPostgres(String script) {
    URI address = URI.create(reference().url().substring("jdbc:".length()));
    Map<String, String> options =
        Splitter.on('&').withKeyValueSeparator('=').split(address.getQuery());
    return run(
        script,
        List.of(
            "PGPORT=" + address.getPort(),
            "PGDATABASE=" + address.getPath().substring(1),
            "PGUSER=" + options.get("user"),
            "PGPASSWORD=" + options.get("password")));
  }

  private static String run(String script, List<String> variables) {
    List<String> command = new ArrayList<>(List.of("env", "PGTZ=UTC"));
    command.addAll(variables);
    command.addAll(
        switch (script.substring(script.lastIndexOf('.'))) {
          case ".py" -> List.of("/usr/bin/python3", "-");
          case ".js" -> List.of("node", "-");
          default -> List.of("psql", "-X", "-w", "--echo-queries", "--set=VERBOSITY=sqlstate");
        });
    TestServer.Output output = server().run(read(script), command);
    assertThat(output.status()).as(output.text()).isZero();
    return output.text();
  }

  private static TestServer start() {
    TestServer started = TestServer.start(Configuration.ofUrls(Map.of("shop", SOURCE.get().url())));
    Runtime.getRuntime().addShutdownHook(new Thread(started::close));
    return started;
  }

  private static Database shop(String then) {
    Database database = PostgresServer.reference().createDatabase();
    database.execute(read("shop.sql"), then);
    return database;
  }

  private static String read(String name) {
    try {
      return Resources.toString(Resources.getResource("clients/" + name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
