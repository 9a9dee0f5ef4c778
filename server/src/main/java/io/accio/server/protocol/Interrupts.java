package io.accio.server.protocol;

import io.accio.config.AccioException;
import io.accio.transfer.Cancellation;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How other threads stop what a connection's own thread does: either its current request, or the
 * whole connection. Stopping a query can take a round trip to its source, so that is left to a
 * further thread, and no call waits.
 */
public final class Interrupts {
  private final Executor background;
  private final Cancellation termination = new Cancellation();
  private volatile @Nullable Cancellation request;
  private volatile @Nullable AccioException shutdown;
  private volatile boolean busy;

  public Interrupts(Executor background) {
    this.background = background;
  }

  /** Does the work for one message of the client, which {@link #cancel} can stop. */
  public void run(Consumer<Cancellation> work) {
    Cancellation cancellation = new Cancellation();
    request = cancellation;
    try {
      termination.check();
      work.accept(cancellation);
    } finally {
      request = null;
    }
  }

  /** Stops the current request, if there is one. */
  public void cancel() {
    Cancellation running = request;
    if (running != null) {
      background.execute(running::cancel);
    }
  }

  /** Ends the connection, and gives the reason that the client is told: the first. */
  public AccioException terminate(AccioException reason) {
    AccioException first = termination.fail(reason);
    Cancellation running = request;
    if (running != null) {
      background.execute(() -> running.cancel(first));
    }
    return first;
  }

  /** Ends the connection as soon as it is not {@linkplain #setBusy busy}. */
  public void terminateWhenIdle(AccioException reason) {
    shutdown = reason;
    if (!busy) {
      terminate(reason);
    }
  }

  /** Tells whether the connection has work that deserves to be finished before a shutdown. */
  public void setBusy(boolean now) {
    busy = now;
    AccioException reason = shutdown;
    if (!now && reason != null) {
      terminate(reason);
    }
  }

  /** Throws the reason for which the connection must end, if there is one. */
  public void checkTerminated() {
    termination.check();
  }

  /** What ends a wait of the connection's thread. */
  Cancellation current() {
    Cancellation running = request;
    return running == null ? termination : running;
  }
}
