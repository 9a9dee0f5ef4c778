package io.accio.parse;

import com.google.common.base.Ascii;
import io.accio.config.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts a query into tokens by PostgreSQL's rules, and JDBC's for {@code ?} and {@code ??}. */
final class Lexer {
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++(?:\\.\\d*+)?|\\.\\d++)(?:[eE][-+]?\\d++)?");
  private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$");
  private static final Pattern NUMBERED_PARAMETER = Pattern.compile("\\$\\d{1,5}");
  private static final Pattern CONTINUATION = Pattern.compile("[ \\t]*+[\\r\\n]\\s*+'");
  private static final Pattern QUESTION_OPERATOR =
      Pattern.compile("@\\?\\??|\\?\\??(?:&|\\|(?!\\|))|\\?\\?");
  private static final Pattern REST_OF_LINE = Pattern.compile("[^\\r\\n]*+");
  private static final String OPERATOR_SIGNS = "+-*/<>=~!@#%^&|`";
  private static final int LONGEST_OPERATOR = 63;
  private static final Pattern BACKQUOTED_NAME = Pattern.compile("`[\\p{L}_][^`\\r\\n]*+`");

  private final QueryText text;
  private final String sql;
  private final boolean strict;
  private final boolean jdbc;
  private int at;

  /** Unless it is strict, what is no SQL becomes an INVALID token, and not an error. */
  Lexer(QueryText text, boolean strict) {
    this(text, strict, SqlFlavor.JDBC);
  }

  Lexer(QueryText text, boolean strict, SqlFlavor flavor) {
    this.jdbc = flavor == SqlFlavor.JDBC;
    this.strict = strict;
    this.text = text;
    this.sql = text.sql();
  }

  static List<Token> tokens(QueryText text) {
    return tokens(text, SqlFlavor.JDBC);
  }

  static List<Token> tokens(QueryText text, SqlFlavor flavor) {
    Lexer lexer = new Lexer(text, true, flavor);
    List<Token> tokens = new ArrayList<>();
    do {
      tokens.add(lexer.next());
    } while (tokens.get(tokens.size() - 1).type() != Token.Type.END);
    return tokens;
  }

  Token next() {
    boolean closed = skipSpace();
    int start = at;
    if (!closed) {
      at = sql.length();
      return invalid(start, "This comment has no closing */.");
    } else if (at == sql.length()) {
      return token(Token.Type.END, "", start);
    }
    char c = sql.charAt(at);
    if (c == '\'') {
      return string(false, start);
    } else if ((c == 'e' || c == 'E' || c == 'n' || c == 'N') && sql.startsWith("'", at + 1)) {
      at++;
      return string(c == 'e' || c == 'E', start);
    } else if (c == '"') {
      return quotedName();
    } else if (isDigit(at) || (c == '.' && isDigit(at + 1))) {
      return number();
    } else if (c == '$') {
      return dollar();
    } else if (isLetter(c)) {
      return word();
    } else if (jdbc && (c == '?' || sql.startsWith("@?", at))) {
      Optional<String> operator = match(QUESTION_OPERATOR);
      at += operator.isPresent() ? 0 : 1;
      return token(
          operator.isPresent() ? Token.Type.OPERATOR : Token.Type.PARAMETER,
          operator.orElse("?").replace("??", "?"),
          start);
    } else if (isOperatorSign(at)) {
      return operator();
    } else if (sql.startsWith("::", at) || "()[]{},;.:".indexOf(c) >= 0) {
      at += sql.startsWith("::", at) ? 2 : 1;
      return token(Token.Type.PUNCTUATION, sql.substring(start, at), start);
    }
    String hint =
        c == '`'
            ? " Names are quoted with \"double quotes\"."
            : c == '\\' ? " " + QueryParser.HOW_TO_LIST : "";
    at++;
    // A client's own command, as in psql, runs to the end of its line.
    if (c == '\\' && jdbc) {
      match(REST_OF_LINE);
    }
    return invalid(
        start, "Unexpected character " + (c < ' ' ? "U+%04X".formatted((int) c) : c) + "." + hint);
  }

  /** Goes on after text that the caller has read itself. */
  void skipTo(int offset) {
    at = offset;
  }

  private Token word() {
    int start = at;
    while (at < sql.length()
        && (isLetter(sql.charAt(at)) || isDigit(at) || sql.charAt(at) == '$')) {
      at++;
    }
    String word = Ascii.toLowerCase(sql.substring(start, at));
    boolean prefix = word.equals("u") && (sql.startsWith("&'", at) || sql.startsWith("&\"", at));
    if (prefix && strict) {
      throw text.error(ErrorCode.UNSUPPORTED, start, "U& escapes are not supported.");
    }
    return token(Token.Type.WORD, word, start);
  }

  private Token number() {
    int start = at;
    String number = match(NUMBER).orElseThrow();
    if (at < sql.length() && isLetter(sql.charAt(at))) {
      return invalid(start, "A number must not run into a word. Put a space between them.");
    }
    return token(Token.Type.NUMBER, number, start);
  }

  private Token dollar() {
    int start = at;
    Optional<String> parameter = match(NUMBERED_PARAMETER);
    if (parameter.isPresent()) {
      return token(Token.Type.PARAMETER, parameter.get().substring(1), start);
    }
    String tag = match(DOLLAR_TAG).orElse(null);
    if (tag == null) {
      at++;
      return invalid(start, "Unexpected character $.");
    }
    int end = sql.indexOf(tag, at);
    if (end < 0) {
      at = sql.length();
      return invalid(start, "This string has no closing " + tag + ".");
    }
    String body = sql.substring(at, end);
    at = end + tag.length();
    return token(Token.Type.STRING, body, start);
  }

  private Token quotedName() {
    int start = at;
    String name = quoted('"', false);
    if (name == null) {
      return invalid(start, "This name has no closing \".");
    } else if (name.isEmpty() || name.indexOf('\0') >= 0) {
      return invalid(
          start, "A quoted name cannot be empty or hold NUL. Strings take 'single quotes'.");
    }
    return token(Token.Type.QUOTED_NAME, name, start);
  }

  private Token string(boolean escapes, int start) {
    StringBuilder body = new StringBuilder();
    while (true) {
      String part = quoted('\'', escapes);
      if (part == null) {
        return invalid(start, "This string has no closing '.");
      }
      body.append(part);
      if (match(CONTINUATION).isEmpty()) {
        break;
      }
      at--;
    }
    String value = body.toString();
    return token(
        Token.Type.STRING,
        escapes && strict ? text.at(start, () -> Escapes.undo(value)) : value,
        start);
  }

  /** Null if the text ends first. */
  private @Nullable String quoted(char quote, boolean escapes) {
    at++;
    StringBuilder body = new StringBuilder();
    while (at < sql.length()) {
      char c = sql.charAt(at++);
      if (c == quote && (at == sql.length() || sql.charAt(at) != quote)) {
        return body.toString();
      }
      body.append(c);
      if (c == quote) {
        at++;
      } else if (escapes && c == '\\' && at < sql.length()) {
        body.append(sql.charAt(at++));
      }
    }
    return null;
  }

  private Token operator() {
    int start = at;
    int end = at;
    while (end < sql.length()
        && end - start < LONGEST_OPERATOR
        && isOperatorSign(end)
        && !sql.startsWith("--", end)
        && !sql.startsWith("/*", end)) {
      end++;
    }
    // In a<-1 the minus belongs to the number, unless the operator has a sign that SQL's own lack.
    if (sql.substring(start, end).chars().noneMatch(c -> "~!@#%^&|`?".indexOf(c) >= 0)) {
      while (end > start + 1 && "+-".indexOf(sql.charAt(end - 1)) >= 0) {
        end--;
      }
    }
    at = end;
    String operator = sql.substring(start, end);
    return token(Token.Type.OPERATOR, operator.equals("!=") ? "<>" : operator, start);
  }

  /** False if it has stopped at a comment that never ends. */
  private boolean skipSpace() {
    while (at < sql.length()) {
      if (isSpace(sql.charAt(at))) {
        at++;
      } else if (sql.startsWith("--", at)) {
        while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
          at++;
        }
      } else if (sql.startsWith("/*", at)) {
        int end = endOfComment();
        if (end < 0) {
          return false;
        }
        at = end;
      } else {
        break;
      }
    }
    return true;
  }

  private int endOfComment() {
    int end = at;
    int depth = 0;
    do {
      if (end >= sql.length()) {
        return -1;
      }
      int change = sql.startsWith("/*", end) ? 1 : sql.startsWith("*/", end) ? -1 : 0;
      depth += change;
      end += change == 0 ? 1 : 2;
    } while (depth > 0);
    return end;
  }

  private Optional<String> match(Pattern pattern) {
    Matcher matcher = pattern.matcher(sql).region(at, sql.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    at = matcher.end();
    return Optional.of(matcher.group());
  }

  /** Editors and web pages leave byte-order marks and no-break spaces in pasted SQL. */
  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
  }

  private static boolean isLetter(char c) {
    boolean curlyQuote = c >= '‘' && c <= '‟';
    return c == '_' || (c < 128 ? Character.isLetter(c) : !isSpace(c) && !curlyQuote);
  }

  /** A name in MySQL's quotes is far likelier than two operators that end in a backquote. */
  private boolean isOperatorSign(int offset) {
    char c = sql.charAt(offset);
    return (OPERATOR_SIGNS.indexOf(c) >= 0 || (c == '?' && !jdbc))
        && (c != '`' || !BACKQUOTED_NAME.matcher(sql).region(offset, sql.length()).lookingAt());
  }

  private boolean isDigit(int offset) {
    return offset < sql.length() && sql.charAt(offset) >= '0' && sql.charAt(offset) <= '9';
  }

  private Token token(Token.Type type, String value, int start) {
    return new Token(type, value, start, at);
  }

  private Token invalid(int start, String message) {
    if (strict) {
      throw text.error(ErrorCode.SYNTAX, start, "Syntax error. " + message);
    }
    return token(Token.Type.INVALID, message, start);
  }
}
