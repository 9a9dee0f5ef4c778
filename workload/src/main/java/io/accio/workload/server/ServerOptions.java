package io.accio.workload.server;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to start a server.
 *
 * @param keptIn the folder that keeps the data between starts; null for a temporary folder that is
 *     removed with the server
 * @param settings the server's own settings, such as {@code max_connections}
 */
public record ServerOptions(@Nullable Path keptIn, Map<String, String> settings) {
  public static final ServerOptions DEFAULT = new ServerOptions(null, Map.of());

  public ServerOptions {
    settings = Map.copyOf(settings);
  }

  /** Keeps the data in this folder. Under root, its parents must be open to other accounts. */
  public ServerOptions keptIn(Path folder) {
    return new ServerOptions(folder, settings);
  }

  public ServerOptions with(String setting, String value) {
    Map<String, String> changed = new HashMap<>(settings);
    changed.put(setting, value);
    return new ServerOptions(keptIn, changed);
  }
}
