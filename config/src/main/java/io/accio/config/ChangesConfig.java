package io.accio.config;

import java.io.Serializable;

/**
 * How Accio learns of a source's changes.
 *
 * @param log whether it may follow the source's log, and create there what that takes
 * @param maxLogMegabytes the most log that the source keeps for us before we give it up
 */
public record ChangesConfig(boolean log, int maxLogMegabytes) implements Serializable {
  /** Following a log takes a connection to read it, one to ask about it, and one to clean up. */
  public static final int CONNECTIONS = 3;

  public static final ChangesConfig DEFAULT = new ChangesConfig(false, 4096);
  public static final ChangesConfig LOG = new ChangesConfig(true, DEFAULT.maxLogMegabytes());
}
