package io.accio.server.service;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.accio.config.AccioException;
import io.accio.config.DaemonThreads;
import io.accio.config.ErrorCode;
import io.accio.config.ListenAddress;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves {@code /metrics} and {@code /health} over HTTP. */
final class MonitoringEndpoint implements AutoCloseable {
  private static final int THREADS = 4;
  private static final String TEXT = "text/plain; charset=utf-8";

  /** The JDK's server takes its limits only from these, and by default has none. */
  private static final Map<String, String> LIMITS =
      Map.of(
          "sun.net.httpserver.maxReqTime", "5",
          "sun.net.httpserver.maxRspTime", "30",
          "jdk.httpserver.maxConnections", "64");

  private final ListenAddress address;
  private final HttpServer http;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(THREADS, DaemonThreads.named("accio-monitoring"));
  private final Metrics metrics;
  private final Supplier<Optional<String>> trouble;

  /** It is healthy whenever {@code trouble} gives nothing. */
  MonitoringEndpoint(ListenAddress wanted, Metrics metrics, Supplier<Optional<String>> trouble) {
    this.metrics = metrics;
    this.trouble = trouble;
    LIMITS.forEach(System.getProperties()::putIfAbsent);
    try {
      http = HttpServer.create(wanted.resolve(), 0);
    } catch (IOException e) {
      throw new AccioException(
              ErrorCode.CONFIGURATION,
              "Cannot serve metrics on " + wanted + ": " + e.getMessage() + ".",
              e)
          .withHint("Give metrics in local.json another address.");
    }
    address = wanted.withPort(http.getAddress().getPort());
    http.setExecutor(threads);
    http.createContext("/", this::answer);
    http.start();
  }

  ListenAddress address() {
    return address;
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdownNow();
  }

  private void answer(HttpExchange request) throws IOException {
    try (request) {
      String path = request.getRequestURI().getPath();
      if (!request.getRequestMethod().equals("GET") && !isHead(request)) {
        request.getResponseHeaders().set("Allow", "GET, HEAD");
        send(request, HTTP_BAD_METHOD, "Use GET.");
      } else if (path.equals("/metrics")) {
        send(request, HTTP_OK, Metrics.CONTENT_TYPE, metrics.scrape());
      } else if (path.equals("/health")) {
        Optional<String> reason = trouble.get();
        send(request, reason.isEmpty() ? HTTP_OK : HTTP_UNAVAILABLE, reason.orElse("ok"));
      } else {
        send(request, HTTP_NOT_FOUND, "There are only /metrics and /health.");
      }
    }
  }

  private static void send(HttpExchange request, int status, String line) throws IOException {
    send(request, status, TEXT, (line + "\n").getBytes(UTF_8));
  }

  private static void send(HttpExchange request, int status, String type, byte[] body)
      throws IOException {
    request.getResponseHeaders().set("Content-Type", type);
    request.sendResponseHeaders(status, isHead(request) ? -1 : body.length);
    if (!isHead(request)) {
      request.getResponseBody().write(body);
    }
  }

  private static boolean isHead(HttpExchange request) {
    return request.getRequestMethod().equals("HEAD");
  }
}
