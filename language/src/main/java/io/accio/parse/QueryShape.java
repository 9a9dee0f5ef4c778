package io.accio.parse;

/** A statement's text without anything that could be a user's value, for a log. */
public final class QueryShape {
  private QueryShape() {}

  /**
   * Each constant becomes {@code ?}, and comments and line breaks become one space. The text may be
   * cut off anywhere.
   */
  public static String of(String sql) {
    StringBuilder shape = new StringBuilder();
    Lexer lexer = new Lexer(new QueryText(sql), false);
    int end = 0;
    for (Token token = lexer.next(); token.type() != Token.Type.END; token = lexer.next()) {
      if (token.start() > end && !shape.isEmpty()) {
        shape.append(' ');
      }
      end = token.end();
      switch (token.type()) {
        case STRING, NUMBER, INVALID -> shape.append('?');
        default -> shape.append(sql, token.start(), end);
      }
    }
    return shape.toString();
  }
}
