package io.accio.dialect;

import java.util.List;

/**
 * One thing that a check of a source has learned. Neither text may hold a password.
 *
 * @param what a sentence on how things are
 * @param remedy what to do about it, perhaps with SQL on lines of its own; empty if nothing
 */
public record Finding(Severity severity, String what, String remedy) {
  private static final int NAMES_SHOWN = 3;

  /** From the least to the most grave. */
  public enum Severity {
    NOTE,
    /** Queries work, but may be slower or less safe than they could be. */
    WARNING,
    /** Something that the configuration asks for will fail. */
    PROBLEM
  }

  public static Finding note(String what) {
    return new Finding(Severity.NOTE, what, "");
  }

  public static Finding warning(String what, String remedy) {
    return new Finding(Severity.WARNING, what, remedy);
  }

  public static Finding problem(String what, String remedy) {
    return new Finding(Severity.PROBLEM, what, remedy);
  }

  /** The warning for a server that grants fewer connections than we may ask for. */
  public static Finding tooFewConnections(int granted, int wanted) {
    return warning(
        "The server allows this account %s connections, and Accio may open %s."
            .formatted(granted, wanted),
        "Set \"maxConnections\" to %s or less.".formatted(granted));
  }

  /** The first few names, and how many more there are. */
  public static String some(List<String> names) {
    return names.size() <= NAMES_SHOWN
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, NAMES_SHOWN))
            + " and "
            + (names.size() - NAMES_SHOWN)
            + " more";
  }
}
