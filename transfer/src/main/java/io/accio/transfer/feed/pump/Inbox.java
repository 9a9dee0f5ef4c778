package io.accio.transfer.feed.pump;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One session's messages, between the thread that receives them and the pump. It holds only so many
 * bytes; the rest of a backlog stays in the source's log.
 */
public final class Inbox {
  private static final int CAPACITY = 8 << 20;

  private final Queue<byte[]> messages = new ArrayDeque<>();
  private final Cancellation stop = new Cancellation();
  private long bytes;
  private boolean woken;

  Inbox() {
    stop.onCancel(this::wake);
  }

  /** Ends the session, from either side. The pump fails with its reason. */
  public Cancellation stop() {
    return stop;
  }

  /** Gives false if there was no room in time, and throws if the session has ended. */
  public synchronized boolean offer(byte[] message, Duration patience) throws InterruptedException {
    stop.check();
    if (bytes >= CAPACITY) {
      NANOSECONDS.timedWait(this, patience.toNanos());
    }
    if (bytes >= CAPACITY) {
      return false;
    }
    if (messages.isEmpty()) {
      notifyAll();
    }
    messages.add(message);
    bytes += message.length;
    return true;
  }

  /** Gives null if no message came in time, or before a {@link #wake}. */
  synchronized byte @Nullable [] poll(long nanos) throws InterruptedException {
    if (messages.isEmpty() && !woken) {
      NANOSECONDS.timedWait(this, nanos);
    }
    woken = false;
    stop.check();
    byte[] message = messages.poll();
    if (message != null) {
      bytes -= message.length;
      if (bytes < CAPACITY / 2 && bytes + message.length >= CAPACITY / 2) {
        notifyAll();
      }
    }
    return message;
  }

  synchronized void wake() {
    woken = true;
    notifyAll();
  }
}
