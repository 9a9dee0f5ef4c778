package io.accio.parse;

import io.accio.config.ErrorCode;
import io.accio.parse.Expression.FunctionCall;
import io.accio.parse.Expression.Literal;
import io.accio.parse.Expression.Operation;
import io.accio.parse.Expression.Quantified;
import io.accio.parse.Expression.Subquery;
import io.accio.types.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses operators by PostgreSQL's precedence. */
final class ExpressionParser {
  /** From the loosest to the tightest. */
  enum Level {
    OR,
    AND,
    NOT,
    IS,
    COMPARISON,
    PATTERN,
    OTHER,
    SUM,
    PRODUCT,
    POWER,
    ZONE,
    COLLATE,
    SIGN,
    POSTFIX;

    @SuppressWarnings("EnumOrdinal") // The order of the levels is their meaning.
    Level tighter() {
      return values()[ordinal() + 1];
    }
  }

  private static final Set<String> PATTERN_WORDS =
      Set.of("between", "in", "like", "ilike", "similar");

  private final Tokens tokens;
  private final TypeParser types;
  private final PrimaryParser primaries;
  private final QueryParser queries;

  ExpressionParser(Tokens tokens, QueryParser queries) {
    this.tokens = tokens;
    this.queries = queries;
    this.types = new TypeParser(tokens);
    this.primaries = new PrimaryParser(tokens, queries, types);
  }

  Expression expression() {
    return tokens.nested(() -> expression(Level.OR));
  }

  Expression primary() {
    return primaries.primary();
  }

  List<Expression> list() {
    return tokens.commaList(this::expression);
  }

  int parameterCount() {
    return primaries.parameterCount();
  }

  /** An expression with no operator looser than this outside parentheses. */
  Expression expression(Level loosest) {
    Expression left = prefixed();
    int chained = 0;
    for (Level level = nextLevel();
        level != null && level.compareTo(loosest) >= 0;
        level = nextLevel()) {
      tokens.checkDepth(++chained);
      left = infix(left, level);
      if (level == Level.COMPARISON && nextLevel() == Level.COMPARISON) {
        throw tokens.unexpected("AND or OR between two comparisons");
      }
    }
    return left;
  }

  private Expression prefixed() {
    int at = tokens.at();
    if (tokens.accept("not")) {
      return Operation.of("not", at, tokens.nested(() -> expression(Level.NOT)));
    }
    if ((tokens.peek().type() != Token.Type.OPERATOR && !tokens.sees("operator", "("))
        || tokens.sees("*")) {
      return primaries.primary();
    } else if (tokens.sees("?")) {
      tokens.joinOperator();
    }
    String operator = operator();
    boolean sign = operator.equals("-") || operator.equals("+");
    Expression operand = tokens.nested(() -> expression(sign ? Level.SIGN : Level.SUM));
    if (operator.equals("-")
        && operand instanceof Literal literal
        && literal.type().kind().isNumber()
        && literal.text() != null) {
      BigDecimal negative = new BigDecimal(literal.text()).negate();
      boolean whole =
          literal.type().kind().isInteger()
              || negative.toString().equals(Long.toString(Long.MIN_VALUE));
      return whole
          ? PrimaryParser.number(negative, at)
          : new Literal(literal.type(), negative.toString(), at);
    }
    return Operation.of(operator, at, operand);
  }

  /** A symbol, which in {@code OPERATOR(schema.symbol)} keeps any schema but the built-in one. */
  private String operator() {
    if (!tokens.accept("operator", "(")) {
      return tokens.take().text();
    }
    String schema = "pg_catalog";
    if (tokens.peek(1).is(".")) {
      schema = tokens.label().text();
      tokens.take();
    }
    tokens.joinOperator();
    if (tokens.peek().type() != Token.Type.OPERATOR && !tokens.peek().text().equals("?")) {
      throw tokens.unexpected("an operator");
    }
    String symbol = tokens.take().text();
    tokens.expect(")");
    return schema.equals("pg_catalog") ? symbol : schema + "." + symbol;
  }

  private @Nullable Level nextLevel() {
    tokens.joinOperator();
    Token token = tokens.peek();
    if (token.type() == Token.Type.OPERATOR) {
      return switch (token.text()) {
        case "=", "<>", "<", "<=", ">", ">=" -> Level.COMPARISON;
        case "+", "-" -> Level.SUM;
        case "*", "/", "%" -> Level.PRODUCT;
        case "^" -> Level.POWER;
        default -> Level.OTHER;
      };
    } else if (token.type() == Token.Type.PARAMETER && token.text().equals("?")) {
      // No parameter can follow a value, so this is the jsonb operator.
      return Level.OTHER;
    } else if (token.is("::") || token.is("[") || token.is(".")) {
      return Level.POSTFIX;
    } else if (token.type() != Token.Type.WORD) {
      return null;
    }
    return switch (token.text()) {
      case "or" -> Level.OR;
      case "and" -> Level.AND;
      case "is", "isnull", "notnull" -> Level.IS;
      case "not" -> PATTERN_WORDS.stream().anyMatch(tokens.peek(1)::is) ? Level.PATTERN : null;
      case "at" -> tokens.sees("at", "time", "zone") ? Level.ZONE : null;
      case "collate" -> Level.COLLATE;
      case "operator" -> tokens.peek(1).is("(") ? Level.OTHER : null;
      case "overlaps" -> tokens.peek(1).is("(") || tokens.peek(1).is("row") ? Level.POSTFIX : null;
      // Without TO it belongs to SUBSTRING.
      case "similar" -> tokens.peek(1).is("to") ? Level.PATTERN : null;
      default -> PATTERN_WORDS.contains(token.text()) ? Level.PATTERN : null;
    };
  }

  private Expression infix(Expression left, Level level) {
    int at = tokens.at();
    return switch (level) {
      case OR, AND -> {
        String connective = tokens.peek().text();
        List<Expression> operands = new ArrayList<>(List.of(left));
        while (tokens.accept(connective)) {
          operands.add(expression(level.tighter()));
        }
        yield new Operation(connective, operands, at);
      }
      case IS -> is(left, at);
      case PATTERN -> tokens.accept("not") ? pattern(left, true, at) : pattern(left, false, at);
      case ZONE -> {
        tokens.expect("at", "time", "zone");
        yield FunctionCall.of("timezone", List.of(expression(Level.COLLATE), left), at);
      }
      case COLLATE -> collate(left, at);
      case POSTFIX -> postfix(left, at);
      default -> binary(left, operator(), level, at);
    };
  }

  private Expression binary(Expression left, String operator, Level level, int at) {
    Optional<String> quantifier = tokens.acceptAny("any", "some", "all");
    if (quantifier.isEmpty()) {
      return Operation.of(operator, at, left, expression(level.tighter()));
    }
    Expression set =
        tokens.seesParenthesizedQuery() ? subquery() : tokens.inParentheses(this::expression);
    return new Quantified(left, operator, quantifier.get().equals("all"), set, at);
  }

  private Expression is(Expression value, int at) {
    String word = tokens.take().text();
    if (!word.equals("is")) {
      return Operation.of(word.equals("isnull") ? "is null" : "is not null", at, value);
    }
    String is = tokens.accept("not") ? "is not " : "is ";
    if (tokens.accept("distinct", "from")) {
      return Operation.of(is + "distinct from", at, value, expression(Level.COMPARISON));
    }
    if (tokens.sees("normalized") || tokens.peek(1).is("normalized")) {
      Expression test =
          FunctionCall.of(
              "is_normalized", List.of(value, normalForm(tokens.sees("normalized"))), at);
      tokens.expect("normalized");
      return is.equals("is ") ? test : Operation.of("not", at, test);
    }
    String what =
        tokens
            .acceptAny("null", "true", "false", "unknown")
            .orElseThrow(() -> tokens.unexpected("NULL, TRUE, FALSE or DISTINCT FROM"));
    return Operation.of(is + (what.equals("unknown") ? "null" : what), at, value);
  }

  /** Reads the name of a Unicode normal form, unless it has been left out. */
  Expression normalForm(boolean leftOut) {
    int at = tokens.at();
    String form =
        leftOut
            ? "nfc"
            : tokens
                .acceptAny("nfc", "nfd", "nfkc", "nfkd")
                .orElseThrow(() -> tokens.unexpected("NFC, NFD, NFKC or NFKD"));
    return new Literal(SqlType.UNKNOWN, form.toUpperCase(Locale.ROOT), at);
  }

  private Expression pattern(Expression value, boolean negated, int at) {
    String word = tokens.take().text();
    if (word.equals("in")) {
      Expression set =
          tokens.seesParenthesizedQuery()
              ? subquery()
              : new Operation("list", tokens.inParentheses(this::list), at);
      return new Quantified(value, negated ? "<>" : "=", negated, set, at);
    }
    if (word.equals("between")) {
      Expression between = between(value, at);
      return negated ? Operation.of("not", at, between) : between;
    }
    if (word.equals("similar")) {
      tokens.expect("to");
    }
    String operator =
        (negated ? "!" : "") + (word.equals("like") ? "~~" : word.equals("ilike") ? "~~*" : word);
    Expression match = binary(value, operator, Level.PATTERN, at);
    if (match instanceof Operation operation && tokens.accept("escape")) {
      return Operation.of(
          operator, at, value, operation.operands().get(1), expression(Level.OTHER));
    }
    return match;
  }

  private Expression between(Expression value, int at) {
    boolean symmetric =
        tokens.acceptAny("symmetric", "asymmetric").equals(Optional.of("symmetric"));
    Expression low = expression(Level.OTHER);
    tokens.expect("and");
    Expression high = expression(Level.OTHER);
    return Operation.of(symmetric ? "between symmetric" : "between", at, value, low, high);
  }

  /** The collation's name becomes a second operand. */
  private Expression collate(Expression value, int at) {
    tokens.expect("collate");
    tokens.accept("pg_catalog", ".");
    Name name = tokens.label();
    if (tokens.sees(".")) {
      throw tokens.unsupported("A collation of a source's own schema");
    }
    return Operation.of("collate", at, value, new Literal(SqlType.UNKNOWN, name.text(), name.at()));
  }

  private Expression postfix(Expression value, int at) {
    if (tokens.accept("overlaps")) {
      List<Expression> ends = new ArrayList<>(period(value));
      ends.addAll(period(primaries.primary()));
      return FunctionCall.of("overlaps", ends, at);
    } else if (tokens.accept(".")) {
      return new Expression.FieldSelection(value, tokens.accept("*") ? null : tokens.label(), at);
    }
    return tokens.accept("::") ? types.cast(value, at) : subscript(value, at);
  }

  private List<Expression> period(Expression side) {
    if (side instanceof Operation row && row.name().equals("row") && row.operands().size() == 2) {
      return row.operands();
    }
    throw tokens.error(ErrorCode.SYNTAX, "Each side of OVERLAPS is a pair, such as (start, end).");
  }

  private Expression subscript(Expression array, int at) {
    List<Expression> indexes = new ArrayList<>(List.of(array));
    List<Expression> bounds = new ArrayList<>(List.of(array));
    boolean slice = false;
    while (tokens.accept("[")) {
      // A slice is cut down to its array, so the widest bound stands for one that is left out.
      Expression first = tokens.sees(":") ? integer(Integer.MIN_VALUE, at) : expression();
      if (tokens.accept(":")) {
        slice = true;
        bounds.addAll(
            List.of(first, tokens.sees("]") ? integer(Integer.MAX_VALUE, at) : expression()));
      } else {
        indexes.add(first);
        bounds.addAll(List.of(integer(1, at), first));
      }
      tokens.expect("]");
    }
    return slice ? new Operation("slice", bounds, at) : new Operation("subscript", indexes, at);
  }

  private static Expression integer(int value, int at) {
    return PrimaryParser.number(BigDecimal.valueOf(value), at);
  }

  private Expression subquery() {
    int at = tokens.at();
    return new Subquery(Subquery.Use.VALUE, queries.parenthesized(), at);
  }
}
