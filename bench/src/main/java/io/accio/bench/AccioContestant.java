package io.accio.bench;

import io.accio.core.Strategy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Accio with nothing configured but its sources' URLs, and with splits on or off. */
record AccioContestant(String name, Strategy strategy, boolean split) implements Contestant {
  @Override
  public boolean peer() {
    return false;
  }

  @Override
  public Session start(Map<String, String> urls, Duration timeout) throws IOException {
    return new AccioProcess(
        new AccioWorker.Settings(urls, strategy, split, true, timeout.toSeconds()), List.of());
  }
}
