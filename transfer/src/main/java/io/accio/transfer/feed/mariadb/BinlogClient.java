package io.accio.transfer.feed.mariadb;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.github.shyiko.mysql.binlog.network.ServerException;
import io.accio.transfer.Cancellation;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One replication connection. The library logs in and frames the events, and we decode them: its
 * own values go through a calendar and a time zone, and lose zero dates and the sign of a time.
 */
final class BinlogClient extends BinaryLogClient {
  /** The library names its logger for the class, and would announce each connection. */
  private static final Logger LOGGER = Logger.getLogger(BinlogClient.class.getName());

  private static final Duration HEARTBEAT = Duration.ofSeconds(10);
  private static final Duration SILENCE = Duration.ofSeconds(60);

  /** We read nothing while a table is copied, and the server keeps the file that we are in. */
  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

  static {
    LOGGER.setLevel(Level.SEVERE);
  }

  private final Socket socket = new Socket();
  private boolean satisfied;
  private @Nullable Exception failure;

  BinlogClient(Login login, Place start) {
    super(login.host(), login.port(), login.user(), login.password());
    setBinlogFilename(start.file());
    setBinlogPosition(start.bytes());
    // A server drops the older of two readers that have one number.
    setServerId(ThreadLocalRandom.current().nextInt(1 << 30, Integer.MAX_VALUE));
    setKeepAlive(false);
    setHeartbeatInterval(HEARTBEAT.toMillis());
    setNetWriteTimeout(LONGEST_PAUSE.toSeconds());
    setConnectTimeout(login.timeout().toMillis());
    setSocketFactory(
        () -> {
          socket.setSoTimeout((int) SILENCE.toMillis());
          return socket;
        });
    login.tls().ifPresent(this::setSslSocketFactory);
    setSSLMode(login.tls().isPresent() ? SSLMode.REQUIRED : SSLMode.DISABLED);
    registerLifecycleListener(
        new AbstractLifecycleListener() {
          @Override
          public void onCommunicationFailure(BinaryLogClient client, Exception cause) {
            failure = failure == null ? cause : failure;
          }

          /** The library would skip the event and go on. */
          @Override
          public void onEventDeserializationFailure(BinaryLogClient client, Exception cause) {
            failure = cause;
            throw new IllegalStateException(cause);
          }
        });
  }

  /** Passes on whole events, on this thread, until the consumer gives false. */
  void read(Predicate<byte[]> consumer, Cancellation stop) throws SQLException {
    setEventDeserializer(new Framing(consumer));
    Cancellation.Registration link = stop.onCancel(this::hangUp);
    try (link) {
      connect();
    } catch (IOException e) {
      failure = e;
    } finally {
      hangUp();
    }
    if (failure instanceof ServerException refusal) {
      throw new SQLException(refusal.getMessage(), refusal.getSqlState(), refusal.getErrorCode());
    }
    if (!satisfied) {
      String cause =
          failure == null || failure.getMessage() == null ? "" : " " + failure.getMessage();
      throw new SQLException("the connection to its binary log failed." + cause, failure);
    }
  }

  private void hangUp() {
    try {
      socket.close();
    } catch (IOException ignored) {
      // It is of no more use either way.
    }
  }

  private final class Framing extends EventDeserializer {
    private final Predicate<byte[]> consumer;
    private final EventHeaderV4 unknown = new EventHeaderV4();

    Framing(Predicate<byte[]> consumer) {
      this.consumer = consumer;
      unknown.setEventType(EventType.UNKNOWN);
    }

    @Override
    public com.github.shyiko.mysql.binlog.event.Event nextEvent(ByteArrayInputStream input)
        throws IOException {
      byte[] header = input.read(Event.HEADER_LENGTH);
      int length = Integer.reverseBytes(ByteBuffer.wrap(header).getInt(Event.LENGTH_AT));
      byte[] event = Arrays.copyOf(header, length);
      input.fill(event, header.length, length - header.length);
      if (!consumer.test(event)) {
        satisfied = true;
        throw new EOFException();
      }
      return new com.github.shyiko.mysql.binlog.event.Event(unknown, null);
    }
  }
}
