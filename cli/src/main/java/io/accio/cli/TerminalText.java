package io.accio.cli;

import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.WCWidth;

/** Makes text safe to show: data must not move the cursor, set colours or reorder a line. */
final class TerminalText {
  private static final String CONTROLS = "\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069";
  private static final Pattern CONTROL = Pattern.compile("[" + CONTROLS + "]");
  private static final Pattern CONTROL_BUT_LAYOUT =
      Pattern.compile("[" + CONTROLS + "&&[^\\n\\t]]");

  private TerminalText() {}

  /** The text on one line, with each control character as an escape. */
  static String line(String text) {
    return CONTROL.matcher(text).replaceAll(TerminalText::escape);
  }

  /** Like {@link #line}, but keeps line breaks and tabs. */
  static String lines(String text) {
    return CONTROL_BUT_LAYOUT.matcher(text).replaceAll(TerminalText::escape);
  }

  /** The cells that a line takes up: two for a wide character, none for a combining one. */
  static int width(String line) {
    return line.codePoints().map(character -> Math.max(0, WCWidth.wcwidth(character))).sum();
  }

  private static String escape(MatchResult control) {
    char character = control.group().charAt(0);
    return Matcher.quoteReplacement(
        switch (character) {
          case '\n' -> "\\n";
          case '\r' -> "\\r";
          case '\t' -> "\\t";
          default -> String.format(Locale.ROOT, "\\u%04X", (int) character);
        });
  }
}
