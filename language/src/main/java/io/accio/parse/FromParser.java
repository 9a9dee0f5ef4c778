package io.accio.parse;

import io.accio.parse.Expression.FunctionCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;

/** Parses a FROM clause. */
final class FromParser {
  private final Tokens tokens;
  private final QueryParser queries;
  private int tables;

  FromParser(Tokens tokens, QueryParser queries) {
    this.tokens = tokens;
    this.queries = queries;
  }

  List<From> list() {
    return tokens.commaList(this::joined);
  }

  From.TableName tableName() {
    // A source's name is a file's name, which may well be a reserved word.
    List<Name> parts =
        new ArrayList<>(List.of(tokens.peek(1).is(".") ? tokens.label() : tokens.name()));
    while (tokens.accept(".")) {
      parts.add(tokens.label());
    }
    return new From.TableName(parts);
  }

  private From joined() {
    From left = aliased();
    while (seesJoin()) {
      left = join(left);
    }
    return left;
  }

  private boolean seesJoin() {
    return Stream.of("join", "inner", "left", "right", "full", "cross", "natural")
        .anyMatch(tokens::sees);
  }

  private From join(From left) {
    int at = tokens.at();
    if (tokens.accept("cross", "join")) {
      return new From.Joined(left, aliased(), JoinRelType.INNER, null, List.of(), false, at);
    }
    boolean natural = tokens.accept("natural");
    JoinRelType type =
        JoinRelType.valueOf(
            tokens
                .acceptAny("inner", "left", "right", "full")
                .orElse("inner")
                .toUpperCase(Locale.ROOT));
    if (type != JoinRelType.INNER) {
      tokens.accept("outer");
    }
    tokens.expect("join");
    From right = natural ? aliased() : joined();
    if (natural) {
      return new From.Joined(left, right, type, null, List.of(), true, at);
    } else if (tokens.sees("using", "(")) {
      tokens.take();
      List<Name> columns = queries.columnNames();
      if (tokens.sees("as")) {
        throw tokens.unsupported("An alias after JOIN … USING");
      }
      return new From.Joined(left, right, type, null, columns, false, at);
    }
    tokens.expect("on");
    return new From.Joined(
        left, right, type, queries.expressions().expression(), List.of(), false, at);
  }

  private From aliased() {
    // Each table of a join puts those before it one level deeper.
    tokens.checkDepth(++tables);
    From from = item();
    if (from instanceof From.Rows rows && tokens.sees("as", "(")) {
      tokens.take();
      from = defined(rows);
    } else if (tokens.accept("as") || tokens.seesName()) {
      Name alias = tokens.name();
      boolean typed = tokens.sees("(") && !tokens.peek(2).is(",") && !tokens.peek(2).is(")");
      from =
          typed && from instanceof From.Rows rows
              ? new From.Aliased(defined(rows), alias, List.of())
              : new From.Aliased(from, alias, queries.columnNames());
    }
    if (tokens.sees("tablesample")) {
      throw tokens.unsupported("TABLESAMPLE");
    }
    return from;
  }

  private From defined(From.Rows rows) {
    TypeParser types = new TypeParser(tokens);
    return new From.Defined(
        rows,
        tokens.inParentheses(
            () -> tokens.commaList(() -> new From.Definition(tokens.name(), types.type()))));
  }

  /** Such as {@code current_schema}, which is called with no parentheses. */
  private boolean seesKeywordFunction() {
    String word = tokens.peek().text();
    return tokens.peek().type() == Token.Type.WORD
        && Keywords.isReserved(word)
        && (word.startsWith("current_") || word.equals("session_user"))
        && !tokens.peek(1).is(".");
  }

  private From item() {
    if (tokens.sees("only")) {
      throw tokens.unsupported("FROM ONLY");
    }
    boolean lateral = tokens.accept("lateral");
    if (tokens.seesParenthesizedQuery()) {
      return new From.Derived(queries.parenthesized(), lateral);
    } else if (tokens.sees("(")) {
      return tokens.inParentheses(this::joined);
    }
    if (tokens.sees("rows", "from")) {
      throw tokens.unsupported("ROWS FROM");
    } else if (seesKeywordFunction()
        && queries.expressions().primary() instanceof FunctionCall call) {
      return new From.Rows(call, tokens.accept("with", "ordinality"));
    }
    From.TableName name = tableName();
    // A star asks for the tables that inherit from this one, which are read in any case.
    if (tokens.accept("*") || !tokens.sees("(")) {
      return name;
    }
    String function =
        name.parts().stream()
            .map(Name::text)
            .collect(Collectors.joining("."))
            .replaceFirst("^pg_catalog\\.", "");
    FunctionCall call = new CallParser(tokens, queries).call(function, name.parts().get(0).at());
    return new From.Rows(call, tokens.accept("with", "ordinality"));
  }
}
