package io.accio.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Finds the passwords in SQL text. It needs no parser, as a mistyped statement holds a password as
 * often as a right one does. Where it cannot tell a password's end, it takes all the rest for it.
 */
public final class Secrets {
  private static final String HIDDEN = "'***'";
  private static final Pattern WORTH_A_LOOK = Pattern.compile("(?i)password|user|role|group");
  private static final Set<String> VERBS = Set.of("create", "alter");
  private static final Set<String> NOUNS = Set.of("user", "role", "group");

  /** The words that the name of a role follows. */
  private static final Set<String> BEFORE_NAME =
      Set.of("user", "role", "group", "to", "admin", ",");

  private static final Pattern OPTION =
      Pattern.compile(
          "(no)?(login|superuser|inherit|createdb|createrole|replication|bypassrls)"
              + "|with|encrypted|password|null|in|rename|connection|valid");

  private record Span(int start, int end) {}

  private Secrets() {}

  /** The text with {@code '***'} for each password, which is fit for a log or a listing. */
  public static String hiddenIn(String sql) {
    return replace(sql, span -> HIDDEN);
  }

  /** Likewise, with all else at the offset that it had. */
  static String blankedIn(String sql) {
    return replace(sql, span -> "*".repeat(span.end - span.start));
  }

  private static String replace(String sql, Function<Span, String> replacement) {
    if (!WORTH_A_LOOK.matcher(sql).find()) {
      return sql;
    }

    StringBuilder clean = new StringBuilder();
    int done = 0;
    for (Span span : find(sql)) {
      clean.append(sql, done, span.start).append(replacement.apply(span));
      done = span.end;
    }
    return clean.append(sql, done, sql.length()).toString();
  }

  private static List<Span> find(String sql) {
    List<Span> spans = new ArrayList<>();
    Lexer lexer = new Lexer(new QueryText(sql), false);
    Token last = new Token(Token.Type.PUNCTUATION, ";", 0, 0);
    Token beforeLast = last;
    boolean aboutRole = false;
    Token token = lexer.next();
    while (token.type() != Token.Type.END) {
      Token next = lexer.next();
      aboutRole &= !token.is(";");
      if (last.is("password") && token.type() == Token.Type.STRING && endsPassword(next)) {
        spans.add(new Span(token.start(), token.end()));
      } else if (isSuspect(beforeLast, last, token, aboutRole)) {
        spans.add(new Span(token.start(), sql.length()));
        break;
      }
      aboutRole |= isAmong(last, VERBS) && isAmong(token, NOUNS);
      beforeLast = last;
      last = token;
      token = next;
    }
    return spans;
  }

  /** One word that is no option is shown, so that an error can say which was mistyped. */
  private static boolean isSuspect(Token beforeLast, Token last, Token token, boolean aboutRole) {
    boolean quoted = token.type() == Token.Type.STRING || token.type() == Token.Type.INVALID;
    if (!aboutRole) {
      return last.is("password") && (quoted || (beforeLast.is("set") && token.is("=")));
    }
    return quoted
        || (last.is("password") && !token.is("null"))
        || !(isOption(last)
            || last.type() == Token.Type.STRING
            || isAmong(beforeLast, BEFORE_NAME));
  }

  private static boolean endsPassword(Token next) {
    return next.type() == Token.Type.END || next.is(";") || isOption(next);
  }

  private static boolean isOption(Token token) {
    return isAmong(token, BEFORE_NAME)
        || (token.type() == Token.Type.WORD && OPTION.matcher(token.text()).matches());
  }

  private static boolean isAmong(Token token, Set<String> words) {
    return words.stream().anyMatch(token::is);
  }
}
