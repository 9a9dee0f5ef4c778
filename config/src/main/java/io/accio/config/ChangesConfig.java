package io.accio.config;

import java.io.Serializable;

/**
 * How Accio learns of a source's changes.
 *
 * @param log whether it may follow the source's log, and create there what that takes
 * @param maxLogMegabytes the most log that the source keeps for us before we give it up
 */
public record ChangesConfig(boolean log, int maxLogMegabytes) implements Serializable {
  /** Following a log takes one connection to read it, and one to ask about it. */
  public static final int CONNECTIONS = 2;

  public static final ChangesConfig DEFAULT = new ChangesConfig(false, 4096);
  public static final ChangesConfig LOG = new ChangesConfig(true, DEFAULT.maxLogMegabytes());
}
