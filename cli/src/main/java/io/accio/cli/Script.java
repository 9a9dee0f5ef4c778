package io.accio.cli;

import io.accio.config.AccioException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Text cut into statements and backslash commands. It knows only of quotes and comments, so that
 * text which is no SQL still comes to an end, where the parser can say what is wrong with it.
 *
 * @param steps those that have their semicolon or, for a command, the end of their line
 * @param unfinished the statement after them
 */
record Script(List<Step> steps, Optional<Step> unfinished) {
  private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}\\uFEFF]++|--[^\\r\\n]*+");

  private static final Pattern TOKEN =
      Pattern.compile(
          """
          [eE]'(?: [^'\\\\] | \\\\.? | '' | '[\\x20\\t]*+[\\r\\n]\\s*+' )*+'?
          | '[^']*+'?
          | "[^"]*+"?
          | (\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$) .*? (?:\\1|\\z)
          | [\\p{L}_][\\p{L}\\d_$]*+
          | \\\\[^\\r\\n]*+
          | .
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  /**
   * A statement, or a command that starts with a backslash.
   *
   * @param line where its text starts, counting from 1
   */
  record Step(String text, int line) {
    boolean isCommand() {
      return text.startsWith("\\");
    }
  }

  interface Runner {
    void run(Step step) throws IOException;
  }

  /** A closed pipe is no quiet end while statements are left, as they may change something. */
  static final class NotRunException extends IOException {
    private static final long serialVersionUID = 1L;

    NotRunException(IOException cause) {
      super(
          cause instanceof NotRunException
              ? cause.getMessage()
              : cause.getMessage() + ". The later statements were not run.",
          cause);
    }
  }

  /** Runs steps up to the first that fails, and adds its place in {@code origin} to the failure. */
  static void run(List<Step> steps, String origin, Runner runner) throws IOException {
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      try {
        runner.run(step);
      } catch (AccioException e) {
        String place = "\nThe statement starts at line " + step.line() + " of " + origin + ".";
        throw step.line() == 1 ? e : new AccioException(e.code(), e.getMessage() + place, e);
      } catch (IOException e) {
        throw i == steps.size() - 1 ? e : new NotRunException(e);
      }
    }
  }

  static Script of(String text) {
    return of(text, 1);
  }

  static Script of(String text, int firstLine) {
    List<Step> steps = new ArrayList<>();
    Matcher space = SPACE.matcher(text);
    Matcher token = TOKEN.matcher(text);
    int start = -1;
    int counted = 0;
    int line = firstLine;
    boolean atTop = firstLine == 1;
    for (int at = 0; at < text.length(); ) {
      int skipped = space.region(at, text.length()).lookingAt() ? space.end() : comment(text, at);
      if (skipped > at) {
        at = skipped;
        continue;
      }
      char first = text.charAt(at);
      if (start < 0 && first != ';') {
        // The first statement keeps what is before it, so that its errors count lines as we do.
        start = atTop && first != '\\' ? 0 : at;
        line += (int) text.substring(counted, start).chars().filter(c -> c == '\n').count();
        counted = start;
      }
      atTop = false;
      boolean openComment = skipped < 0;
      at =
          !openComment && token.region(at, text.length()).lookingAt() ? token.end() : text.length();
      if (start >= 0 && (first == ';' || first == '\\')) {
        steps.add(new Step(text.substring(start, at), line));
        start = -1;
      }
    }
    return new Script(
        steps, start < 0 ? Optional.empty() : Optional.of(new Step(text.substring(start), line)));
  }

  /** Every step, for text that has come to its end. */
  List<Step> all() {
    return Stream.concat(steps.stream(), unfinished.stream()).toList();
  }

  /** Where the comment that starts here ends: here if there is none, and -1 if it does not. */
  private static int comment(String text, int start) {
    int at = start;
    int depth = 0;
    while (depth > 0 || (at == start && text.startsWith("/*", at))) {
      if (at >= text.length()) {
        return -1;
      }
      int change = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    }
    return at;
  }
}
