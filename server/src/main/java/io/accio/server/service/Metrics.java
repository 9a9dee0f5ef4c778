package io.accio.server.service;

import com.google.common.collect.Maps;
import io.accio.engine.Accio;
import io.accio.engine.activity.QueryRecord;
import io.accio.engine.activity.SessionRecord;
import io.accio.engine.admin.EngineStatus;
import io.accio.server.Server;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What Prometheus is told. A label is a source's name or a fixed word, and never a user's text. */
final class Metrics {
  static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter statements =
      counter("accio_statements", "Statements that have ended.", "state");
  private final Counter rows = counter("accio_rows", "Rows that statements gave or changed.");
  private final Counter sourceBytes =
      counter("accio_source_bytes", "Bytes that statements read from a source.", "source");
  private final Counter reloads = counter("accio_reloads", "Reloads of the folder.", "result");
  private final Counter droppedLines =
      counter("accio_query_log_dropped_lines", "Lines that the query log has lost.");
  private final Histogram times =
      Histogram.builder()
          .name("accio_statement_seconds")
          .help("How long statements took, until their last row was read.")
          .classicOnly()
          .classicUpperBounds(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)
          .withoutExemplars()
          .register(registry);
  private volatile boolean reloadFailed;

  Metrics() {
    Stream.of(QueryRecord.State.values())
        .filter(state -> state != QueryRecord.State.RUNNING)
        .forEach(state -> statements.initLabelValues(state.toString()));
    List.of("ok", "failed").forEach(reloads::initLabelValues);
    gauge("accio_last_reload_failed", "1 if the last reload failed.", () -> reloadFailed ? 1 : 0);
  }

  /** Adds the figures that are read at each scrape. */
  void watch(Accio accio, Server server) {
    watchClients(accio, server);
    watchEngine(accio.administration()::status);
    JvmMemoryMetrics.builder().register(registry);
    JvmBufferPoolMetrics.builder().register(registry);
    JvmGarbageCollectorMetrics.builder().register(registry);
    JvmThreadsMetrics.builder().register(registry);
    ProcessMetrics.builder().register(registry);
  }

  void count(QueryRecord query) {
    statements.labelValues(query.state().toString()).inc();
    rows.inc(query.rows());
    times.observe(seconds(query.time()));
    query.bytes().forEach((source, bytes) -> sourceBytes.labelValues(source).inc(bytes));
  }

  void countReload(boolean succeeded) {
    reloadFailed = !succeeded;
    reloads.labelValues(succeeded ? "ok" : "failed").inc();
  }

  void countDroppedLines(int lines) {
    droppedLines.inc(lines);
  }

  byte[] scrape() throws IOException {
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(page, registry.scrape());
    return page.toByteArray();
  }

  private void watchClients(Accio accio, Server server) {
    gauge("accio_sessions", "Clients that are logged in.", "state", () -> sessions(accio));
    gauge(
        "accio_running_statements",
        "Statements that run or have an open result.",
        () -> accio.activity().runningCount());
    CounterWithCallback.builder()
        .name("accio_logins")
        .help("Attempts to log in.")
        .labelNames("result")
        .callback(
            sample -> {
              var counts = server.statistics();
              sample.call((double) counts.logins(), "ok");
              sample.call((double) counts.failedLogins(), "failed");
              sample.call((double) counts.refusedConnections(), "refused");
            })
        .register(registry);
  }

  private void watchEngine(Supplier<EngineStatus> status) {
    gauge(
        "accio_source_connections",
        "A source's connections that queries are using.",
        "source",
        () -> status.get().connections());
    gauge(
        "accio_source_unreachable",
        "1 if the last attempt to connect to a source failed.",
        "source",
        () -> status.get().unreachable());
    gauge("accio_views", "Materialized views.", "state", () -> status.get().views());
    gauge("accio_replicas", "Copies of tables.", "state", () -> status.get().replicas());
    gauge(
        "accio_replica_lag_seconds",
        "How far the slowest copy is behind its source's log.",
        () -> seconds(status.get().lag()));
    gauge(
        "accio_buffer_bytes",
        "Buffers outside the heap.",
        "use",
        () -> Map.of("rows", status.get().batchBytes(), "network", networkBytes()));
  }

  private static Map<String, Long> sessions(Accio accio) {
    List<SessionRecord.State> states =
        accio.activity().sessions().stream().map(session -> session.record().state()).toList();
    return Maps.toMap(
        Stream.of(SessionRecord.State.values()).map(Object::toString).toList(),
        name -> states.stream().filter(state -> state.toString().equals(name)).count());
  }

  private static long networkBytes() {
    return ByteBufAllocator.DEFAULT instanceof ByteBufAllocatorMetricProvider allocator
        ? allocator.metric().usedDirectMemory()
        : 0;
  }

  private Counter counter(String name, String help, String... labels) {
    return Counter.builder()
        .name(name)
        .help(help)
        .labelNames(labels)
        .withoutExemplars()
        .register(registry);
  }

  private void gauge(String name, String help, DoubleSupplier value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .callback(sample -> sample.call(value.getAsDouble()))
        .register(registry);
  }

  private void gauge(
      String name, String help, String label, Supplier<Map<String, ? extends Number>> values) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .labelNames(label)
        .callback(
            sample -> values.get().forEach((key, value) -> sample.call(value.doubleValue(), key)))
        .register(registry);
  }

  private static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }
}
