package io.accio.workload.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The accio command as a server in a child process. The checkout's launcher starts it, from this
 * JVM's class path, so it has the options that it has for users.
 */
public final class AccioServer implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
  private static final String LAUNCH = "libraries=$0 cache= demo=demo; . \"$0/launch.sh\"";

  private final Path log;
  private final Process process;

  /** Starts the command with these variables, and writes what it prints to a file. */
  public AccioServer(Path log, Map<String, String> environment, String... arguments)
      throws IOException {
    this(fromCheckout(environment, arguments), log);
  }

  /** Starts the command of an installation instead. */
  public AccioServer(ProcessBuilder command, Path log) throws IOException {
    this.log = log;
    this.process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  private static ProcessBuilder fromCheckout(Map<String, String> environment, String... arguments) {
    Path scripts = Path.of(System.getProperty("accio.checkout", ".."), "scripts").toAbsolutePath();
    List<String> command = new ArrayList<>(List.of("sh", "-c", LAUNCH, scripts.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> name.startsWith("ACCIO_"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("ACCIO_CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().putAll(environment);
    return builder;
  }

  public long pid() {
    return process.pid();
  }

  /** Waits until it listens. */
  public int port() {
    return Integer.parseInt(await("Listening on [\\d.]+:(\\d+)"));
  }

  /** Where it serves {@code /metrics} and {@code /health}. */
  public String monitoringUrl() {
    return await("(http://\\S+)/metrics");
  }

  public Database as(String user, String password) {
    String address = "jdbc:postgresql://" + Daemon.LOOPBACK + ":" + port() + "/accio";
    return new Database(Database.Product.POSTGRES, address).as(user, password);
  }

  /** All that it has printed. */
  public String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until it has printed a match, and gives the match's last group. */
  public String await(String regex) {
    long start = System.nanoTime();
    while (true) {
      boolean over = !process.isAlive() || System.nanoTime() - start > PATIENCE.toNanos();
      Matcher match = Pattern.compile(regex).matcher(output());
      if (match.find()) {
        return match.group(match.groupCount());
      } else if (over) {
        throw new IllegalStateException("Accio did not print " + regex + ", but:\n" + output());
      }
      Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
    }
  }

  /** Sends a signal, such as {@code HUP}. */
  public void signal(String name) {
    Programs.run(Path.of("."), List.of("sh", "-c", "kill -s " + name + " " + pid()));
  }

  public int awaitExit() {
    return process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join().exitValue();
  }

  /** Kills it, as a crash would. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
