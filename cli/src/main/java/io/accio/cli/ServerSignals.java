package io.accio.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import org.jline.utils.Signals;

/**
 * Turns signals into requests. Left to Java, each would run the shutdown hooks, which remove files
 * and end child processes that a draining server still needs.
 */
final class ServerSignals implements AutoCloseable {
  enum Request {
    RELOAD,
    STOP
  }

  private static final List<String> STOPPING = List.of("TERM", "INT");

  private final BlockingDeque<Request> requests = new LinkedBlockingDeque<>();
  private final Map<String, Object> usualHandlers = new HashMap<>();

  ServerSignals() {
    handle("HUP", () -> requests.add(Request.RELOAD));
    STOPPING.forEach(signal -> handle(signal, this::stop));
  }

  Request next() {
    return Uninterruptibles.takeUninterruptibly(requests);
  }

  /** A further signal to stop then ends the process as it would end any command. */
  void stop() {
    STOPPING.forEach(this::restore);
    requests.addFirst(Request.STOP);
  }

  @Override
  public void close() {
    STOPPING.forEach(this::restore);
    restore("HUP");
  }

  private synchronized void handle(String signal, Runnable action) {
    usualHandlers.put(signal, Signals.register(signal, action));
  }

  private synchronized void restore(String signal) {
    Object usual = usualHandlers.remove(signal);
    if (usual != null) {
      Signals.unregister(signal, usual);
    }
  }
}
