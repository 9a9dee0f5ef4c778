package io.accio.server;

import static io.accio.server.InterruptionTest.soon;
import static io.accio.server.Wire.FLUSH;
import static io.accio.server.Wire.SYNC;
import static io.accio.server.Wire.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.accio.config.Configuration;
import io.accio.config.ServerConfig;
import io.accio.server.login.SelfSignedCertificate;
import io.netty.buffer.ByteBufUtil;
import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Malformed and out-of-order messages get errors, and leave nothing behind. {@code
 * -Dfuzz.messages=1000000} sends more, and {@code -Dfuzz.seed=N} starts at another round.
 */
class ProtocolFuzzTest {
  private static final int USUAL_MESSAGES = 5000;
  private static final int MESSAGES = Integer.getInteger("fuzz.messages", USUAL_MESSAGES);
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final int LOGINS_PER_ROUND = 10;
  private static final int BATCHES_PER_ROUND = 10;
  private static final int MESSAGES_PER_BATCH = 40;
  private static final int SPARE_THREADS = 20;
  private static final long SPARE_HEAP = 32 << 20;
  private static final Duration LONG = Duration.ofMinutes(10);

  /** Leads out of any state, to a reply that no other message gets. */
  private static final byte[] RECOVERY =
      Bytes.concat(SYNC, query("ROLLBACK"), query("DISCARD PLANS"));

  private final Set<Character> replyTypes = new HashSet<>();
  private int sent;

  @Test
  void noCrashHangOrGrowth(@TempDir Path folder) throws IOException {
    List<String> leaks = new CopyOnWriteArrayList<>();
    ResourceLeakDetector.Level usualLevel = ResourceLeakDetector.getLevel();
    // A long run samples enough buffers, and tracking all would take most of its time.
    ResourceLeakDetector.setLevel(
        MESSAGES > USUAL_MESSAGES
            ? ResourceLeakDetector.Level.SIMPLE
            : ResourceLeakDetector.Level.PARANOID);
    ByteBufUtil.setLeakListener((type, records) -> leaks.add(records));
    // Closing the engine fails if it still holds Arrow memory.
    try (TestServer server = start(folder)) {
      round(server, SEED);
      int threads = ManagementFactory.getThreadMXBean().getThreadCount();
      long heap = heapAfterCollection();
      for (long seed = SEED + 1; sent < MESSAGES; seed++) {
        round(server, seed);
      }

      soon().until(() -> server.server().statistics().connections() == 0);
      assertThat(server.accio().activity().sessions()).isEmpty();
      assertThat(server.accio().running()).isEmpty();
      assertThat(ManagementFactory.getThreadMXBean().getThreadCount())
          .isLessThan(threads + SPARE_THREADS);
      assertThat(heapAfterCollection()).isLessThan(heap + SPARE_HEAP);
      // Netty looks for lost buffers when it hands out the next ones.
      round(server, SEED);
      assertThat(leaks).isEmpty();
      assertThat(replyTypes).contains('1', '2', '3', 't', 'T', 'D', 'C', 'I', 'N', 'E', 'S', 'G');
    } finally {
      ResourceLeakDetector.setLevel(usualLevel);
    }
  }

  private void round(TestServer server, long seed) throws IOException {
    RandomMessages random = new RandomMessages(seed);
    try {
      for (int i = 0; i < LOGINS_PER_ROUND; i++) {
        beforeLogin(server, random.login());
      }
      afterLogin(server, random);
    } catch (AssertionError | IOException e) {
      throw new AssertionError("The round with the seed " + seed + " failed.", e);
    }
  }

  private void beforeLogin(TestServer server, List<byte[]> messages) throws IOException {
    sent += messages.size();
    try (WireClient client = new WireClient(server.port())) {
      for (byte[] message : messages) {
        client.send(message);
        if (Arrays.equals(message, Wire.TLS_REQUEST)) {
          // What follows then reaches the handshake, and is not refused as early plain text.
          client.awaitAnything();
        }
      }
      client.endOutput();
      assertThat(new String(client.rest(), UTF_8)).doesNotContain("XX000", "R\0\0\0\10\0\0\0\0");
    } catch (SocketException closedByTheServer) {
      assertThat(closedByTheServer).hasMessageFindingMatch("reset|pipe|not connected");
    }
  }

  private void afterLogin(TestServer server, RandomMessages random) throws IOException {
    try (WireClient client = WireClient.of(server)) {
      assertThat(client.query("CREATE TEMP TABLE t (n int, s text)")).startsWith("CREATE TABLE");
      for (int batch = 0; batch < BATCHES_PER_ROUND; batch++) {
        client.send(
            Stream.generate(random::framed).limit(MESSAGES_PER_BATCH).toArray(byte[][]::new));
        client.send(RECOVERY);
        sent += MESSAGES_PER_BATCH;
        Reply reply = client.read();
        for (; !reply.toString().equals("DISCARD PLANS"); reply = client.read()) {
          replyTypes.add(reply.type());
          if (reply.type() == 'E') {
            assertThat(reply.fields())
                .containsEntry('V', "ERROR")
                .doesNotContainEntry('C', "XX000");
          }
        }
        assertThat(client.untilReady()).endsWith("Ready I");
      }
      assertThat(client.query("SELECT 6 * 7")).contains("Row [42]");
      // The connection ends in the middle of a transaction, a portal and perhaps a message.
      client.send(query("BEGIN"), Wire.parse("", RandomMessages.ROWS), Wire.bind("", ""));
      client.send(Wire.execute("", 1), FLUSH, random.unframed());
    }
  }

  private static long heapAfterCollection() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static TestServer start(Path folder) {
    return TestServer.start(
        Configuration.ofUrls(Map.of()),
        usual ->
            usual
                .withTls(SelfSignedCertificate.in(folder, "localhost"))
                .withLimits(new ServerConfig.Limits(50, 1 << 20, LONG, 100_000, Duration.ZERO)));
  }
}
