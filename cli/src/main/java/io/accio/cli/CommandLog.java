package io.accio.cli;

import java.util.Map;
import java.util.logging.ConsoleHandler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;

/** Writes Accio's own events to standard error, one a line. */
final class CommandLog {
  private static final Map<String, Level> LEVELS =
      Map.of("warning", Level.WARNING, "info", Level.INFO, "debug", Level.FINE);

  /** A logger that nobody holds forgets its settings. */
  private static final Logger ACCIO = Logger.getLogger("io.accio");

  private CommandLog() {}

  /** Starts it if {@code ACCIO_LOG} asks for it. */
  static void start() {
    // Drivers log to standard error, and some log a URL with its password.
    LogManager.getLogManager().reset();
    String level = System.getenv().getOrDefault("ACCIO_LOG", "");
    if (LEVELS.containsKey(level)) {
      startUnlessSet(level);
    } else if (!level.isEmpty()) {
      System.err.println("ACCIO_LOG must be warning, info or debug. It is ignored.");
    }
  }

  static void startUnlessSet(String level) {
    if (ACCIO.getHandlers().length == 0) {
      System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tF %1$tT %4$s %5$s%n");
      ConsoleHandler handler = new ConsoleHandler();
      handler.setLevel(Level.ALL);
      ACCIO.addHandler(handler);
      ACCIO.setLevel(LEVELS.get(level));
    }
  }
}
