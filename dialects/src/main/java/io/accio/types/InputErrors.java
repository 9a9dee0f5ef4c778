package io.accio.types;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;

/** The failures of input functions, in PostgreSQL's words. */
final class InputErrors {
  private static final int LONGEST_QUOTE = 200;

  private InputErrors() {}

  static AccioException syntax(String type, String input) {
    return invalid("invalid input syntax for type " + type, input);
  }

  static AccioException invalid(String problem, String input) {
    return new AccioException(ErrorCode.INVALID_VALUE, problem + ": " + quote(input));
  }

  static AccioException outOfRange(String message) {
    return new AccioException(ErrorCode.OUT_OF_RANGE, message);
  }

  static String quote(String input) {
    return '"'
        + (input.length() > LONGEST_QUOTE ? input.substring(0, LONGEST_QUOTE) + "…" : input)
        + '"';
  }
}
