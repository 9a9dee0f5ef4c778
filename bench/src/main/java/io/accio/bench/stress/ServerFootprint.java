package io.accio.bench.stress;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.accio.workload.server.AccioServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What a server's process holds while its clients are idle. Sizes are in megabytes.
 *
 * @param outsideHeap resident memory less the heap, all of which must be resident
 * @param direct buffers for sockets and batches of rows
 * @param threads those that are not merely waiting in a pool for work
 */
record ServerFootprint(long heap, long outsideHeap, long direct, long threads, long files) {
  /** Caches fill, the compiler works on, and each pool may hold from none to all of its sockets. */
  private static final ServerFootprint TOLERANCE = new ServerFootprint(16, 96, 32, 12, 40);

  private static final List<ToLongFunction<ServerFootprint>> PARTS =
      List.of(
          ServerFootprint::heap,
          ServerFootprint::outsideHeap,
          ServerFootprint::direct,
          ServerFootprint::threads,
          ServerFootprint::files);

  static ServerFootprint of(AccioServer server) throws IOException {
    long threads =
        Splitter.on("\n\n")
            .splitToStream(stacks(server))
            .filter(stack -> stack.contains("\tat ") && !stack.contains(".getTask("))
            .count();
    jcmd(server, "GC.run");
    String metrics = metrics(server);
    return new ServerFootprint(
        sum(metrics, "jvm_memory_pool_collection_used_bytes") >> 20,
        (sum(metrics, "process_resident_memory_bytes")
                - sum(metrics, "jvm_memory_committed_bytes{area=\"heap\"}"))
            >> 20,
        (sum(metrics, "jvm_buffer_pool_used_bytes") + sum(metrics, "accio_buffer_bytes")) >> 20,
        threads,
        sum(metrics, "process_open_fds"));
  }

  static String stacks(AccioServer server) throws IOException {
    return jcmd(server, "Thread.print");
  }

  static String metrics(AccioServer server) throws IOException {
    try (InputStream page = URI.create(server.monitoringUrl() + "/metrics").toURL().openStream()) {
      return new String(page.readAllBytes(), UTF_8);
    }
  }

  /** Adds up the samples that start with this text. There must be one. */
  static long sum(String metrics, String start) {
    return metrics
        .lines()
        .filter(line -> line.startsWith(start))
        .map(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .reduce(Long::sum)
        .orElseThrow(() -> new IllegalStateException("The server has no metric " + start));
  }

  boolean hasGrownSince(ServerFootprint warm) {
    return PARTS.stream()
        .anyMatch(
            part -> part.applyAsLong(this) > part.applyAsLong(warm) + part.applyAsLong(TOLERANCE));
  }

  @Override
  public String toString() {
    return "heap %s MB, outside it %s MB, direct %s MB, %s threads, %s files"
        .formatted(heap, outsideHeap, direct, threads, files);
  }

  private static String jcmd(AccioServer server, String command) throws IOException {
    Path program = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process process = new ProcessBuilder(program.toString(), "" + server.pid(), command).start();
    try (InputStream output = process.getInputStream()) {
      return new String(output.readAllBytes(), UTF_8);
    }
  }
}
