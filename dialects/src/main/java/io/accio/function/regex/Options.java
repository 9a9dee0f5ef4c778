package io.accio.function.regex;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;

/** What a regular expression's flag letters select. */
record Options(
    boolean ignoreCase,
    boolean dotStopsAtNewline,
    boolean anchorsAtNewline,
    boolean expanded,
    boolean literal) {
  static final Options DEFAULT = new Options(false, false, false, false, false);

  Options with(String letters) {
    Options options = this;
    for (int letter : letters.codePoints().toArray()) {
      options = options.with(letter);
    }
    return options;
  }

  private Options with(int letter) {
    return switch (letter) {
      case 'i', 'c' ->
          new Options(letter == 'i', dotStopsAtNewline, anchorsAtNewline, expanded, literal);
      case 'n', 'm' -> new Options(ignoreCase, true, true, expanded, literal);
      case 'p', 'w' -> new Options(ignoreCase, letter == 'p', letter == 'w', expanded, literal);
      case 's' -> new Options(ignoreCase, false, false, expanded, literal);
      case 'x', 't' ->
          new Options(ignoreCase, dotStopsAtNewline, anchorsAtNewline, letter == 'x', literal);
      case 'q' -> new Options(ignoreCase, dotStopsAtNewline, anchorsAtNewline, expanded, true);
      case 'b', 'e' ->
          throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "The regular expression options b and e are not supported. Use the default syntax.");
      default ->
          throw new AccioException(
              ErrorCode.INVALID_VALUE,
              "Invalid regular expression option \"" + Character.toString(letter) + "\".");
    };
  }
}
