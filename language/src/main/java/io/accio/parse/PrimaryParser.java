package io.accio.parse;

import io.accio.config.ErrorCode;
import io.accio.parse.Expression.Case;
import io.accio.parse.Expression.ColumnName;
import io.accio.parse.Expression.FunctionCall;
import io.accio.parse.Expression.Literal;
import io.accio.parse.Expression.Operation;
import io.accio.parse.Expression.Star;
import io.accio.parse.Expression.Subquery;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Parses what operators work on: constants, names, calls, CASE and things in parentheses. */
final class PrimaryParser {
  private static final int MOST_DIGITS = 16_383;

  private final Tokens tokens;
  private final QueryParser queries;
  private final TypeParser types;
  private final CallParser calls;
  private int parameterCount;
  private boolean numberedParameters;

  PrimaryParser(Tokens tokens, QueryParser queries, TypeParser types) {
    this.tokens = tokens;
    this.queries = queries;
    this.types = types;
    this.calls = new CallParser(tokens, queries);
  }

  int parameterCount() {
    return parameterCount;
  }

  Expression primary() {
    int at = tokens.at();
    return switch (tokens.peek().type()) {
      case NUMBER -> number();
      case STRING -> new Literal(SqlType.UNKNOWN, tokens.take().text(), at);
      case PARAMETER -> parameter();
      case WORD -> keyword(at).orElseGet(this::named);
      case QUOTED_NAME -> named();
      default -> {
        if (tokens.accept("*")) {
          yield new Star(List.of(), at);
        } else if (tokens.seesParenthesizedQuery()) {
          yield new Subquery(Subquery.Use.VALUE, queries.parenthesized(), at);
        } else if (!tokens.sees("(")) {
          throw tokens.unexpected("an expression");
        }
        List<Expression> values = tokens.inParentheses(queries.expressions()::list);
        yield values.size() == 1 ? values.get(0) : new Operation("row", values, at);
      }
    };
  }

  /** A whole number, in the narrowest of integer, bigint and numeric that holds it. */
  static Literal number(BigDecimal value, int at) {
    int bits = value.toBigInteger().bitLength();
    SqlType type =
        bits < Integer.SIZE ? SqlType.INTEGER : bits < Long.SIZE ? SqlType.BIGINT : SqlType.NUMERIC;
    return new Literal(type, value.toString(), at);
  }

  private Expression number() {
    String text = tokens.peek().text();
    if (text.length() > MOST_DIGITS || text.matches(".*[eE][-+]?0*[1-9]\\d{4,}")) {
      throw tokens.error(ErrorCode.OUT_OF_RANGE, "This number has too many digits.");
    }
    int at = tokens.take().start();
    BigDecimal value = new BigDecimal(text);
    return text.chars().allMatch(Character::isDigit)
        ? number(value, at)
        : new Literal(SqlType.NUMERIC, value.toString(), at);
  }

  private Expression parameter() {
    Token token = tokens.peek();
    boolean numbered = !token.text().equals("?");
    if (parameterCount > 0 && numbered != numberedParameters) {
      throw tokens.error(ErrorCode.SYNTAX, "Write all parameters as ? or all as $1, $2 and so on.");
    }
    int number = numbered ? Integer.parseInt(token.text()) : parameterCount + 1;
    if (number == 0) {
      throw tokens.unexpected("a parameter from $1 on");
    }
    numberedParameters = numbered;
    parameterCount = Math.max(parameterCount, number);
    return queries.parameter(number - 1, tokens.take().start());
  }

  private Optional<Expression> keyword(int at) {
    if (tokens.accept("null")) {
      return Optional.of(new Literal(SqlType.UNKNOWN, null, at));
    } else if (tokens.sees("true") || tokens.sees("false")) {
      return Optional.of(new Literal(SqlType.BOOLEAN, tokens.take().text(), at));
    } else if ((tokens.sees("b") || tokens.sees("x"))
        && tokens.peek(1).type() == Token.Type.STRING
        && tokens.peek(1).start() == tokens.peek().end()) {
      String base = tokens.take().text();
      return Optional.of(new Literal(SqlType.of(Kind.BIT), base + tokens.take().text(), at));
    } else if (Keywords.USER_NAMES.contains(tokens.peek().text()) && !tokens.peek(1).is(".")) {
      return Optional.of(FunctionCall.of(tokens.take().text(), List.of(), at));
    } else if (tokens.accept("case")) {
      return Optional.of(choice(at));
    } else if (tokens.accept("cast")) {
      return Optional.of(tokens.inParentheses(() -> cast(at)));
    } else if (tokens.sees("exists", "(")) {
      tokens.take();
      return Optional.of(new Subquery(Subquery.Use.EXISTS, queries.parenthesized(), at));
    } else if (tokens.accept("array")) {
      return Optional.of(
          tokens.sees("(")
              ? new Subquery(Subquery.Use.ARRAY, queries.parenthesized(), at)
              : array(at));
    } else if (tokens.sees("row", "(")) {
      tokens.take();
      List<Expression> fields =
          tokens.accept("(", ")") ? List.of() : tokens.inParentheses(queries.expressions()::list);
      return Optional.of(new Operation("row", fields, at));
    }
    return tokens
        .acceptAny(
            "current_date", "current_time", "current_timestamp", "localtimestamp", "localtime")
        .<Expression>map(
            clock ->
                FunctionCall.of(
                    clock,
                    tokens.sees("(")
                        ? tokens.inParentheses(queries.expressions()::list)
                        : List.of(),
                    at))
        .or(() -> types.beforeString().map(type -> typedString(type, at)));
  }

  private Expression named() {
    int at = tokens.at();
    if (tokens.accept("current_schema")) {
      tokens.accept("(", ")");
      return FunctionCall.of("current_schema", List.of(), at);
    }
    if (tokens.accept("current_catalog")) {
      return FunctionCall.of("current_database", List.of(), at);
    }
    if (!tokens.seesName()
        && !tokens.sees("left", "(")
        && !tokens.sees("right", "(")
        && !tokens.peek(1).is(".")) {
      throw tokens.unexpected("an expression");
    }
    tokens.accept("pg_catalog", ".");
    List<Name> parts = new ArrayList<>(List.of(tokens.label()));
    while (tokens.accept(".")) {
      if (tokens.accept("*")) {
        return new Star(parts, at);
      }
      parts.add(tokens.label());
    }
    if (!tokens.sees("(")) {
      return new ColumnName(parts, at);
    }
    return calls.call(parts.stream().map(Name::text).collect(Collectors.joining(".")), at);
  }

  private Expression cast(int at) {
    Expression value = queries.expressions().expression();
    tokens.expect("as");
    return types.cast(value, at);
  }

  private Expression typedString(TypeName type, int at) {
    Literal text = new Literal(SqlType.UNKNOWN, tokens.take().text(), at);
    return new IntervalFields(tokens).cast(text, type, at);
  }

  private Expression array(int at) {
    tokens.expect("[");
    List<Expression> elements =
        tokens.sees("[")
            ? tokens.commaList(() -> tokens.nested(() -> array(tokens.at())))
            : tokens.sees("]") ? List.of() : queries.expressions().list();
    tokens.expect("]");
    return new Operation("array", elements, at);
  }

  private Expression choice(int at) {
    ExpressionParser expressions = queries.expressions();
    Expression subject = tokens.sees("when") ? null : expressions.expression();
    List<Expression> operands = new ArrayList<>();
    do {
      tokens.expect("when");
      operands.add(expressions.expression());
      tokens.expect("then");
      operands.add(expressions.expression());
    } while (tokens.sees("when"));
    operands.add(
        tokens.accept("else") ? expressions.expression() : new Literal(SqlType.UNKNOWN, null, at));
    tokens.expect("end");
    return new Case(subject, operands, at);
  }
}
