package io.accio.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.accio.config.Configuration;
import io.accio.config.ListenAddress;
import io.accio.config.ServerConfig;
import io.accio.engine.Accio;
import io.accio.engine.access.Users;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A server on a free loopback port, with a temporary store and the first user's password set. */
public final class TestServer implements AutoCloseable {
  public static final String USER = Users.FIRST;
  public static final String PASSWORD = "test-password";
  public static final String HOST = "127.0.0.1";

  private static final Duration PROGRAM_TIME = Duration.ofMinutes(2);
  private static final Supplier<Database> SOURCE =
      Suppliers.memoize(() -> PostgresServer.reference().createDatabase());
  private static final Supplier<TestServer> SHARED = Suppliers.memoize(TestServer::startShared);

  /**
   * How a program ended.
   *
   * @param text its output and its errors together
   */
  public record Output(int status, String text) {}

  private final Path folder;
  private final Accio accio;
  private final Server server;

  private TestServer(Configuration configuration, UnaryOperator<ServerConfig> change)
      throws IOException {
    folder = Files.createTempDirectory("accio-server");
    accio =
        Accio.open(
            configuration.local().storage() != null
                ? configuration
                : new Configuration(
                    configuration.sources(),
                    configuration.local().withStorage(folder.resolve("store"))));
    try {
      accio.users().setFirstPassword(PASSWORD);
      ServerConfig usual =
          configuration
              .local()
              .server()
              .withListen(ListenAddress.loopback(0))
              .withDrainTime(Duration.ZERO);
      server = Server.start(accio, change.apply(usual), folder);
    } catch (RuntimeException e) {
      closeEngine();
      throw e;
    }
  }

  /** This JVM's common server, whose one source {@code pg} is {@link #source}. Do not close it. */
  public static TestServer shared() {
    return SHARED.get();
  }

  /** The PostgreSQL database behind the shared server. */
  public static Database source() {
    return SOURCE.get();
  }

  public static TestServer start(Configuration configuration) {
    return start(configuration, usual -> usual);
  }

  public static TestServer start(Configuration configuration, UnaryOperator<ServerConfig> change) {
    try {
      return new TestServer(configuration, change);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Accio accio() {
    return accio;
  }

  public Server server() {
    return server;
  }

  public int port() {
    return server.address().port();
  }

  /** Where it keeps a certificate that it makes. */
  public Path folder() {
    return folder;
  }

  /** The server as the first user, for {@code execute} and {@code query} through pgjdbc. */
  public Database database() {
    return database(server);
  }

  static Database database(Server server) {
    String url = "jdbc:postgresql://" + HOST + ":" + server.address().port() + "/accio";
    return new Database(Database.Product.POSTGRES, url).as(USER, PASSWORD);
  }

  /** Through pgjdbc as the first user, with options such as {@code prepareThreshold=1}. */
  public Connection connect(String... options) throws SQLException {
    return DriverManager.getConnection(database().url() + "&" + String.join("&", options));
  }

  /** The variables with which libpq and most other clients reach it as the first user. */
  public Map<String, String> environment() {
    return Map.of(
        "PGHOST",
        HOST,
        "PGPORT",
        Integer.toString(port()),
        "PGUSER",
        USER,
        "PGPASSWORD",
        PASSWORD,
        "PGDATABASE",
        "accio",
        "LC_ALL",
        "C.UTF-8");
  }

  /**
   * Runs psql on a script, with unaligned rows and no headings unless the options say otherwise.
   */
  public Output psql(String script, String... options) {
    List<String> command = new ArrayList<>(List.of("psql", "-X", "-w", "-At"));
    command.addAll(List.of(options));
    return run(script, command);
  }

  /** Runs a client to its end, with this input and the {@link #environment}. */
  public Output run(String input, List<String> command) {
    try {
      Path in = Files.writeString(Files.createTempFile(folder, "input", ""), input);
      Path out = Files.createTempFile(folder, "output", "");
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .redirectInput(in.toFile())
              .redirectOutput(out.toFile())
              .redirectErrorStream(true);
      builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
      builder.environment().putAll(environment());
      Process process = builder.start();
      if (!process.waitFor(PROGRAM_TIME.toSeconds(), TimeUnit.SECONDS)) {
        process.destroyForcibly();
        throw new AssertionError(command + " hangs after:\n" + Files.readString(out));
      }
      return new Output(process.exitValue(), new String(Files.readAllBytes(out), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    server.close();
    closeEngine();
  }

  private void closeEngine() {
    accio.close();
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static TestServer startShared() {
    TestServer started = start(Configuration.ofUrls(Map.of("pg", source().url())));
    Runtime.getRuntime().addShutdownHook(new Thread(started::close));
    return started;
  }
}
