package io.accio.server.format;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;

/** How a value travels. The order is that of the protocol's format codes. */
public enum ValueFormat {
  TEXT,
  BINARY;

  public static ValueFormat of(int code) {
    return switch (code) {
      case 0 -> TEXT;
      case 1 -> BINARY;
      default ->
          throw new AccioException(ErrorCode.INVALID_ARGUMENT, "unsupported format code: " + code);
    };
  }

  public int code() {
    return this == TEXT ? 0 : 1;
  }
}
