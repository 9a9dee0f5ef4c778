package io.accio.cli;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The forms in which an answer is written. */
enum Format {
  TABLE,
  EXPANDED,
  CSV,
  JSON,
  PARQUET,
  HTML;

  static Optional<Format> named(String name) {
    return Arrays.stream(values()).filter(each -> each.name().equalsIgnoreCase(name)).findFirst();
  }

  /** Whether its output is one document, which holds one answer and must come to an end. */
  boolean isDocument() {
    return this == PARQUET || this == HTML;
  }

  /** Whether people read it, and no program. */
  boolean isForPeople() {
    return this == TABLE || this == EXPANDED;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
