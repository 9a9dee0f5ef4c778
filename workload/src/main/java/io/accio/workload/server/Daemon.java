package io.accio.workload.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A server's process, which is stopped when it is closed or else when this JVM exits. */
public final class Daemon implements AutoCloseable {
  public static final String LOOPBACK = "127.0.0.1";

  private static final Duration START_TIMEOUT = Duration.ofMinutes(3);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  /** Throws for as long as the server does not serve. */
  public interface Probe {
    void check() throws Exception;
  }

  private final Process process;
  private final Consumer<Process> stop;
  private final Runnable cleanUp;
  private boolean closed;

  private Daemon(Process process, Consumer<Process> stop, Runnable cleanUp) {
    this.process = process;
    this.stop = stop;
    this.cleanUp = cleanUp;
  }

  /**
   * Starts a command in a folder, which gets its {@code server.log}, and waits until it serves.
   *
   * @param stop asks the process to end
   * @param cleanUp runs once it has ended
   */
  public static Daemon start(
      Path folder, List<String> command, Probe probe, Consumer<Process> stop, Runnable cleanUp)
      throws IOException {
    Path log = folder.resolve("server.log");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Daemon daemon = new Daemon(process, stop, cleanUp);
    Runtime.getRuntime().addShutdownHook(new Thread(daemon::close));
    Exception refusal = daemon.await(probe);
    if (refusal != null) {
      String output = new String(Files.readAllBytes(log), UTF_8);
      daemon.close();
      throw new IllegalStateException(
          "The server in " + folder + " did not start:\n" + output, refusal);
    }
    return daemon;
  }

  /** A loopback port on which nothing listens at this moment. */
  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddresses.forString(LOOPBACK))) {
      return socket.getLocalPort();
    }
  }

  /** Deletes a server's folder with all that it holds, and follows no link. */
  public static void remove(Path folder) {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (process.isAlive()) {
      stop.accept(process);
      process.onExit().join();
    }
    cleanUp.run();
  }

  private @Nullable Exception await(Probe probe) {
    long start = System.nanoTime();
    while (true) {
      try {
        probe.check();
        return null;
      } catch (Exception e) {
        if (!process.isAlive() || System.nanoTime() - start > START_TIMEOUT.toNanos()) {
          return e;
        }
        Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
      }
    }
  }
}
