package io.accio.server.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.accio.config.ServerConfig.QueryLog;
import io.accio.engine.activity.Caller;
import io.accio.engine.activity.QueryRecord;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryLogTest {
  private final AtomicInteger dropped = new AtomicInteger();

  @TempDir Path folder;

  @Test
  void writesOneLineThatOnlyItsOwnerCanRead() throws IOException {
    assertThat(logOf("SELECT a,\n  'x' FROM shop.t WHERE id = $1 AND n > 42"))
        .isEqualTo(
            """
            {"started":"1970-01-01T00:00:00Z","pid":7,"user":"ana","client":"127.0.0.1",\
            "application":"psql","state":"done","sqlstate":null,"microseconds":1500,"rows":3,\
            "bytes":{"shop":120},"query":"SELECT a, ? FROM shop.t WHERE id = $1 AND n > ?"}
            """);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file())))
        .isEqualTo("rw-------");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE USER ana PASSWORD 'secret'",
        "ALTER USER ana PASSWORD secret",
        "SELECT E'it\\'s secret', $a$ secret $a$, 'a'\n'secret', 1.4711e3, x'4711'",
        "SELECT 1 /* secret /* nested */ secret */ -- secret",
        "SELECT 'a secret that is cut off",
        "SELECT 1 /* a secret that is cut off",
        "SELECT $$a secret that is cut off"
      })
  void holdsNoValueAndNoComment(String sql) throws IOException {
    assertThat(logOf(sql)).contains(sql.substring(0, 6)).doesNotContain("secret", "4711");
  }

  @Test
  void noNameCanEndALine() throws IOException {
    assertThat(logOf("SELECT \"a\n\r\u0085\u2028\u001b\"\"}\"")).matches("[ -~]+\n");
  }

  @Test
  void keepsTwoFilesOfTheStatedSize() throws IOException {
    try (QueryLogWriter log = open(file(), 20_000)) {
      Stream.generate(() -> query("SELECT 1")).limit(1000).forEach(log::add);
    }
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files)
          .containsExactlyInAnyOrder(file(), folder.resolve("queries.log.1"))
          .allSatisfy(each -> assertThat(Files.size(each)).isBetween(1L, 20_000L))
          .allSatisfy(
              each -> assertThat(Files.readAllLines(each)).allMatch(line -> line.endsWith("?\"}")));
    }
    assertThat(dropped).hasValue(0);
  }

  @Test
  void dropsLinesWhileItCannotWriteAndThenGoesOn() throws IOException {
    Path inner = Files.createDirectory(folder.resolve("logs"));
    Path file = inner.resolve("queries.log");
    try (QueryLogWriter log = open(file, 20_000)) {
      Files.delete(file);
      Files.delete(inner);
      log.add(query("TABLE lost"));
      await().until(() -> dropped.get() == 1);
      Files.createDirectory(inner);
      log.add(query("TABLE kept"));
    }
    assertThat(Files.readAllLines(file)).singleElement().asString().contains("kept");
  }

  @Test
  void countsTheLinesThatAFullDiskRefuses() {
    try (QueryLogWriter log = open(Path.of("/dev/full"), 20_000)) {
      Stream.generate(() -> query("SELECT 1")).limit(100).forEach(log::add);
    }
    assertThat(dropped).hasValue(100);
  }

  @Test
  void refusesAFileThatCannotBeMade() {
    assertThatThrownBy(() -> open(folder.resolve("missing/queries.log"), 20_000))
        .hasMessageContaining("missing/queries.log")
        .hasMessageContaining("queryLog");
  }

  private String logOf(String sql) throws IOException {
    try (QueryLogWriter log = open(file(), QueryLog.DEFAULT_FILE_BYTES)) {
      log.add(query(sql));
    }
    return Files.readString(file());
  }

  private QueryLogWriter open(Path file, long bytes) {
    return new QueryLogWriter(new QueryLog(file, bytes), dropped::addAndGet);
  }

  private Path file() {
    return folder.resolve("queries.log");
  }

  private static QueryRecord query(String sql) {
    return new QueryRecord(
        1,
        7,
        new Caller(11, "ana", "psql"),
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 1),
        sql,
        QueryRecord.State.DONE,
        Instant.EPOCH,
        Duration.ofNanos(1_500_000),
        3,
        Map.of("shop", 120L),
        null);
  }
}
