package io.accio.server.format;

/** How a value travels. The order is that of the protocol's format codes. */
public enum ValueFormat {
  TEXT,
  BINARY;

  public int code() {
    return this == TEXT ? 0 : 1;
  }
}
