package io.accio.parse;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The parsers' shared place in a query's tokens. */
final class Tokens {
  /** How deep a query may nest. Every later step walks the tree by recursion. */
  static final int MAX_DEPTH = 200;

  private static final List<String> OFTEN_MISTYPED =
      List.of(
          "SELECT",
          "FROM",
          "WHERE",
          "GROUP",
          "ORDER",
          "HAVING",
          "LIMIT",
          "JOIN",
          "UNION",
          "DISTINCT",
          "BETWEEN");

  private final QueryText text;
  private final List<Token> tokens;
  private int next;
  private int depth;

  Tokens(QueryText text, SqlFlavor flavor) {
    this.text = text;
    List<Token> written = Lexer.tokens(text, flavor);
    this.tokens = flavor == SqlFlavor.JDBC ? JdbcEscapes.expand(text, written) : written;
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(next + ahead, tokens.size() - 1));
  }

  Token take() {
    Token token = peek();
    next++;
    return token;
  }

  /** The offset of the next token. */
  int at() {
    return peek().start();
  }

  /** The SQL from an offset up to the next token. */
  String textFrom(int start) {
    return text.sql().substring(start, at()).strip();
  }

  int mark() {
    return next;
  }

  void reset(int mark) {
    next = mark;
  }

  boolean sees(String... sequence) {
    for (int i = 0; i < sequence.length; i++) {
      if (!peek(i).is(sequence[i])) {
        return false;
      }
    }
    return true;
  }

  boolean accept(String... sequence) {
    boolean seen = sees(sequence);
    next += seen ? sequence.length : 0;
    return seen;
  }

  /** Takes the next token if it is one of these. */
  Optional<String> acceptAny(String... choices) {
    return Stream.of(choices).filter(this::accept).findFirst();
  }

  void expect(String... sequence) {
    for (String expected : sequence) {
      if (!accept(expected)) {
        throw unexpected(expected.toUpperCase(Locale.ROOT));
      }
    }
  }

  /**
   * Where an operator is due, makes one token of one that has a question mark in it. The lexer has
   * cut it there, as only the grammar tells such a mark from a parameter.
   */
  void joinOperator() {
    while (peek().type() == Token.Type.OPERATOR || isQuestionMark(peek())) {
      Token first = peek();
      Token second = peek(1);
      String joined = first.text() + second.text();
      boolean continues =
          isQuestionMark(second)
              ? startsValue(peek(2))
              : second.type() == Token.Type.OPERATOR && joined.contains("?");
      if (!continues || first.end() != second.start()) {
        return;
      }
      tokens.set(next, new Token(Token.Type.OPERATOR, joined, first.start(), second.end()));
      tokens.remove(next + 1);
    }
  }

  private static boolean isQuestionMark(Token token) {
    return token.type() == Token.Type.PARAMETER && token.text().equals("?");
  }

  /** Whether it starts a value, and could not follow one. */
  private static boolean startsValue(Token token) {
    return token.type() == Token.Type.STRING || token.type() == Token.Type.NUMBER || token.is("(");
  }

  boolean seesName() {
    return peek().type() == Token.Type.QUOTED_NAME
        || (peek().type() == Token.Type.WORD && !Keywords.isReserved(peek().text()));
  }

  Name name() {
    if (!seesName()) {
      throw unexpected(
          peek().type() == Token.Type.WORD
              ? "a name; put a reserved word in double quotes to use it as one"
              : "a name");
    }
    return label();
  }

  /** A name in a place where even a reserved word is one. */
  Name label() {
    if (peek().type() != Token.Type.WORD && peek().type() != Token.Type.QUOTED_NAME) {
      throw unexpected("a name");
    }
    Token token = take();
    return new Name(token.text(), token.type() == Token.Type.QUOTED_NAME, token.start());
  }

  <T> List<T> commaList(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  <T> T inParentheses(Supplier<T> content) {
    expect("(");
    T result = content.get();
    expect(")");
    return result;
  }

  /** Parses something one level deeper. */
  <T> T nested(Supplier<T> content) {
    checkDepth(depth++);
    T result = content.get();
    depth--;
    return result;
  }

  void checkDepth(int levels) {
    if (levels > MAX_DEPTH) {
      throw error(
          ErrorCode.TOO_LARGE, "The query is nested more than " + MAX_DEPTH + " levels deep.");
    }
  }

  /** Whether a query starts here, perhaps after opening parentheses. */
  boolean seesQuery() {
    int ahead = 0;
    while (peek(ahead).is("(") && ahead <= MAX_DEPTH) {
      ahead++;
    }
    Token first = peek(ahead);
    return first.is("select")
        || first.is("with")
        || first.is("table")
        || (first.is("values") && peek(ahead + 1).is("("));
  }

  /** Whether the next parentheses hold a query, rather than something that only starts with one. */
  boolean seesParenthesizedQuery() {
    if (!sees("(") || !seesQuery()) {
      return false;
    }
    for (int open = 1; peek(open).is("("); open++) {
      Token after = peek(closing(open) + 1);
      if (!after.is(")")) {
        return Stream.of("union", "intersect", "except", "order", "limit", "offset", "fetch")
            .anyMatch(after::is);
      }
    }
    return true;
  }

  AccioException unexpected(String expected) {
    Token token = peek();
    String shown = text.shown();
    String found =
        token.type() == Token.Type.END
            ? "the end of the query"
            : shown.substring(token.start(), Math.min(token.end(), token.start() + 30));
    return error(ErrorCode.SYNTAX, "Syntax error at " + found + ": expected " + expected + ".")
        .withHint(shown.equals(text.sql()) ? mistypedKeyword() : "");
  }

  AccioException unsupported(String what) {
    return error(ErrorCode.UNSUPPORTED, what + " is not supported.");
  }

  AccioException error(ErrorCode code, String message) {
    return text.error(code, at(), message);
  }

  private int closing(int open) {
    int level = 0;
    int ahead = open - 1;
    do {
      ahead++;
      level += peek(ahead).is("(") ? 1 : peek(ahead).is(")") ? -1 : 0;
    } while (level > 0 && peek(ahead).type() != Token.Type.END);
    return ahead;
  }

  /** A mistyped keyword often passes for an alias, so that the error comes a word or two later. */
  private String mistypedKeyword() {
    for (int back = 0; back <= Math.min(2, next); back++) {
      Token token = peek(-back);
      if (token.type() == Token.Type.WORD
          && token.text().length() > 3
          && !Keywords.isReserved(token.text())
          && OFTEN_MISTYPED.stream().noneMatch(token.text()::equalsIgnoreCase)) {
        String suggestion = Suggestions.didYouMean(token.text(), OFTEN_MISTYPED);
        if (!suggestion.isEmpty()) {
          return suggestion.replace("?", " for " + token.text() + "?");
        }
      }
    }
    return "";
  }
}
