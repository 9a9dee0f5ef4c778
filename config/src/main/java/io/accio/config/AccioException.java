package io.accio.config;

import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show a user: what went wrong, where, and what to do next. */
public class AccioException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;

  public AccioException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public AccioException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
