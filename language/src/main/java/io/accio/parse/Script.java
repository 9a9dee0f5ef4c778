package io.accio.parse;

import io.accio.config.AccioException;
import io.accio.config.TextPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Text cut into statements, and into the backslash commands of a client such as the shell. Text
 * that is no SQL still comes to an end at a semicolon, so that the statements before it can run and
 * the parser can then say what is wrong with it.
 *
 * @param steps those that have their semicolon or, for a command, the end of their line
 * @param unfinished the statement after them
 */
public record Script(List<Step> steps, Optional<Step> unfinished) {
  /**
   * A statement, or a command that starts with a backslash.
   *
   * @param offset how many characters of the script come before it
   * @param line where its text starts, counting from 1
   * @param column likewise
   */
  public record Step(String text, int offset, int line, int column) {
    /** The failure of this step, with its position counted in the whole script. */
    public AccioException locate(AccioException failure) {
      return failure
          .position()
          .map(
              own ->
                  failure.withPosition(
                      new TextPosition(
                          offset + own.offset(),
                          line + own.line() - 1,
                          own.line() == 1 ? column + own.column() - 1 : own.column(),
                          own.excerpt())))
          .orElse(failure);
    }

    /** The step that starts after so much text from this one's start. */
    private Step after(String between, String next) {
      int lastLine = between.lastIndexOf('\n') + 1;
      return new Step(
          next,
          offset + between.codePointCount(0, between.length()),
          line + (int) between.chars().filter(c -> c == '\n').count(),
          (lastLine == 0 ? column : 1) + between.codePointCount(lastLine, between.length()));
    }

    public boolean isCommand() {
      return text.startsWith("\\");
    }
  }

  public static Script of(String text) {
    return of(text, 1, 1);
  }

  /** For the rest of some input, which starts at this line and column of it. */
  public static Script of(String text, int line, int column) {
    return of(text, line, column, SqlFlavor.JDBC);
  }

  /** The statements of a text that was sent as one query, and has the limit of one. */
  public static List<Step> statements(String text, SqlFlavor flavor) {
    QueryParser.requireShort(text);
    return of(text, 1, 1, flavor).all();
  }

  private static Script of(String text, int line, int column, SqlFlavor flavor) {
    List<Step> steps = new ArrayList<>();
    Lexer lexer = new Lexer(new QueryText(text), false, flavor);
    Step last = new Step("", 0, line, column);
    int lastStart = 0;
    int start = -1;
    for (Token token = lexer.next(); token.type() != Token.Type.END; token = lexer.next()) {
      if (start < 0 && !token.is(";")) {
        start = token.start();
      }
      boolean command = flavor == SqlFlavor.JDBC && text.charAt(token.start()) == '\\';
      if (start >= 0 && (token.is(";") || command)) {
        last = last.after(text.substring(lastStart, start), text.substring(start, token.end()));
        steps.add(last);
        lastStart = start;
        start = -1;
      }
    }
    return new Script(
        steps,
        start < 0
            ? Optional.empty()
            : Optional.of(last.after(text.substring(lastStart, start), text.substring(start))));
  }

  /** Every step, for text that has come to its end. */
  public List<Step> all() {
    return Stream.concat(steps.stream(), unfinished.stream()).toList();
  }
}
