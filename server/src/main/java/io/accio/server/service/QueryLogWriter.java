package io.accio.server.service;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.google.common.util.concurrent.Uninterruptibles;
import io.accio.config.AccioException;
import io.accio.config.DaemonThreads;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.config.ServerConfig.QueryLog;
import io.accio.engine.activity.QueryRecord;
import io.accio.parse.QueryShape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/**
 * Writes a line of JSON for each statement, on a thread of its own. A statement never waits for the
 * disk: if that is full or too slow, its line is dropped.
 */
final class QueryLogWriter implements AutoCloseable {
  private static final int MOST_WAITING = 10_000;
  private static final int LINES_PER_WRITE = 32;
  private static final Duration GLANCE = Duration.ofMillis(200);
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(2);

  /** Some readers also end a line at U+0085 or U+2028. */
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .rootValueSeparator("")
          .build();

  private final LogFile file;
  private final IntConsumer dropped;
  private final BlockingQueue<QueryRecord> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
  private final Thread thread;
  private volatile boolean closed;
  private boolean failing;

  /** It tells {@code dropped} how many lines it has lost, each time that it loses some. */
  QueryLogWriter(QueryLog config, IntConsumer dropped) {
    try {
      this.file = new LogFile(config);
    } catch (IOException e) {
      throw new AccioException(
              ErrorCode.CONFIGURATION, "Cannot write the query log (" + e + ").", e)
          .withHint("Point queryLog in local.json at a file in a writable folder.");
    }
    this.dropped = dropped;
    this.thread = DaemonThreads.start("accio-query-log", this::writeUntilClosed);
  }

  void add(QueryRecord query) {
    if (!waiting.offer(query)) {
      dropped.accept(1);
    }
  }

  @Override
  public void close() {
    closed = true;
    Uninterruptibles.joinUninterruptibly(thread, TIME_TO_FINISH);
  }

  private void writeUntilClosed() {
    try (file) {
      while (!closed || !waiting.isEmpty()) {
        QueryRecord first = waiting.poll(GLANCE.toMillis(), TimeUnit.MILLISECONDS);
        if (first != null) {
          List<QueryRecord> queries = new ArrayList<>(List.of(first));
          waiting.drainTo(queries, LINES_PER_WRITE - 1);
          write(queries);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void write(List<QueryRecord> queries) {
    try {
      ByteArrayOutputStream lines = new ByteArrayOutputStream();
      try (JsonGenerator json = JSON.createGenerator(lines)) {
        for (QueryRecord query : queries) {
          writeLine(query, json);
        }
      }
      file.append(lines.toByteArray());
      if (failing) {
        EventLog.info("The query log is being written again.");
      }
      failing = false;
    } catch (IOException | RuntimeException e) {
      dropped.accept(queries.size());
      if (!failing) {
        EventLog.warn("The query log cannot be written, so its lines are dropped: " + e);
      }
      failing = true;
    }
  }

  private static void writeLine(QueryRecord query, JsonGenerator json) throws IOException {
    InetSocketAddress client = query.client();
    json.writeStartObject();
    json.writeStringField("started", query.started().toString());
    json.writeNumberField("pid", query.session());
    json.writeStringField("user", query.caller().user());
    json.writeStringField("client", client == null ? null : client.getAddress().getHostAddress());
    json.writeStringField("application", query.caller().application());
    json.writeStringField("state", query.state().toString());
    json.writeStringField("sqlstate", query.sqlState());
    json.writeNumberField("microseconds", TimeUnit.MICROSECONDS.convert(query.time()));
    json.writeNumberField("rows", query.rows());
    json.writeObjectFieldStart("bytes");
    for (Map.Entry<String, Long> source : query.bytes().entrySet()) {
      json.writeNumberField(source.getKey(), source.getValue());
    }
    json.writeEndObject();
    json.writeStringField("query", QueryShape.of(query.sql()));
    json.writeEndObject();
    json.writeRaw('\n');
  }
}
