package io.accio.jdbc.internal;

import io.accio.config.Configuration;
import io.accio.engine.Accio;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/**
 * One engine for each configuration that has open connections, so that they share pools and caches
 * and {@code maxConnections} caps them all together.
 */
final class SharedEngines {
  private final Map<Configuration, Engine> open = new HashMap<>();

  /** The caller must {@linkplain Engine#release release} it, once. */
  synchronized Engine lease(Configuration configuration) {
    Engine engine = open.computeIfAbsent(configuration, Engine::new);
    engine.leases++;
    return engine;
  }

  private synchronized boolean wasLastLease(Engine engine) {
    engine.leases--;
    return engine.leases == 0 && open.remove(engine.configuration, engine);
  }

  final class Engine {
    private final Configuration configuration;
    private final Accio accio;
    private final ScheduledThreadPoolExecutor timer;
    private int leases;

    private Engine(Configuration configuration) {
      this.configuration = configuration;
      accio = Accio.open(configuration);
      timer =
          new ScheduledThreadPoolExecutor(
              1,
              task -> {
                Thread thread = new Thread(task, "accio-query-timeout");
                thread.setDaemon(true);
                return thread;
              });
      timer.setRemoveOnCancelPolicy(true);
    }

    Accio accio() {
      return accio;
    }

    ScheduledExecutorService timer() {
      return timer;
    }

    void release() {
      if (wasLastLease(this)) {
        timer.shutdownNow();
        accio.close();
      }
    }
  }
}
