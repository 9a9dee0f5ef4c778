package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Rex;
import io.accio.catalog.SourceCall.Form;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.types.Coercion;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.OpaqueTypes;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Builds comparisons. Where it can it changes a constant rather than cast a column, so that a
 * source's index and statistics still apply.
 */
final class Comparisons {
  private static final Map<String, SqlOperator> OPERATORS =
      Map.of(
          "=", SqlStdOperatorTable.EQUALS,
          "<>", SqlStdOperatorTable.NOT_EQUALS,
          "<", SqlStdOperatorTable.LESS_THAN,
          "<=", SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
          ">", SqlStdOperatorTable.GREATER_THAN,
          ">=", SqlStdOperatorTable.GREATER_THAN_OR_EQUAL,
          "is distinct from", SqlStdOperatorTable.IS_DISTINCT_FROM,
          "is not distinct from", SqlStdOperatorTable.IS_NOT_DISTINCT_FROM);

  private static final Set<Kind> COMPARED_AT_ANY_LENGTH = Set.of(Kind.TEXT, Kind.BIT, Kind.VARBIT);

  private static final Set<Kind> STRINGS = Set.of(Kind.TEXT, Kind.CHAR, Kind.CITEXT);

  private final ExpressionTyping typing;
  private final RowValues rows;

  private record Pair(RexNode left, RexNode right) {
    Pair swapped() {
      return new Pair(right, left);
    }
  }

  Comparisons(ExpressionTyping typing, RowValues rows) {
    this.rows = rows;
    this.typing = typing;
  }

  static boolean isComparison(String operator) {
    return OPERATORS.containsKey(operator);
  }

  RexNode compare(String operator, RexNode one, RexNode other) {
    RexNode left = typing.zoned.compared(one, other);
    RexNode right = typing.zoned.compared(other, one);
    if (OpaqueArguments.isOpaque(left) || OpaqueArguments.isOpaque(right)) {
      return opaque(operator, left, right);
    }
    Optional<RexNode> simpler =
        RowValues.isRow(left) && RowValues.isRow(right) && !isOrdering(operator)
            ? RowComparisons.byFields(this, operator, left, right)
            : byDay(operator, left, right).or(() -> byNumber(operator, left, right));
    if (simpler.isPresent()) {
      return simpler.get();
    }
    Pair pair = align(operator, Collations.plain(left), Collations.plain(right));
    UnaryOperator<RexNode> collated =
        typing.collations.comparison(List.of(left, right), isOrdering(operator));
    return Rex.test(
        Objects.requireNonNull(OPERATORS.get(operator)),
        collated.apply(pair.left),
        collated.apply(pair.right));
  }

  /** Where the texts decide, two columns can be compared anywhere, and so across sources. */
  private RexNode opaque(String operator, RexNode left, RexNode right) {
    SqlType type = asOpaque(left);
    if (!isOrdering(operator)
        && OpaqueTypes.isEqualAsText(type)
        && type.equals(asOpaque(right))
        && Stream.of(left, right).noneMatch(Rex::callsSource)) {
      return compare(operator, typing.cast(left, SqlType.TEXT), typing.cast(right, SqlType.TEXT));
    } else if (!operator.endsWith("distinct from")) {
      return typing.sourceCalls.require(Form.OPERATOR, operator, List.of(left, right));
    }
    RexNode bothNull =
        Rex.and(List.of(Rex.isNull(typing.settle(left)), Rex.isNull(typing.settle(right))));
    RexNode same = Rex.coalesce(List.of(opaque("=", left, right), bothNull));
    return operator.startsWith("is not") ? same : Rex.not(same);
  }

  /** A source's oid is opaque, but has the text of one that is computed here. */
  private static SqlType asOpaque(RexNode value) {
    SqlType type = CalciteTypes.of(value);
    return type.equals(SqlType.OID) && !Rex.isConstant(value) ? SqlType.opaque("oid") : type;
  }

  /** Compares two rows, or two values given as rows of one. */
  RexNode compareRows(String operator, List<RexNode> left, List<RexNode> right) {
    if (left.size() != right.size()) {
      if (isOneRow(left) || isOneRow(right)) {
        return compare(operator, asValue(left), asValue(right));
      }
      throw new AccioException(
          ErrorCode.SYNTAX,
          "A row of " + left.size() + " cannot be compared with a row of " + right.size() + ".");
    }
    List<RexNode> each =
        IntStream.range(0, left.size())
            .mapToObj(i -> compare(operator, left.get(i), right.get(i)))
            .toList();
    if (!isOrdering(operator)) {
      return operator.equals("=") || operator.equals("is not distinct from")
          ? Rex.and(each)
          : Rex.or(each);
    }
    RexNode result = each.get(each.size() - 1);
    for (int i = left.size() - 2; i >= 0; i--) {
      RexNode decided = compare(operator.substring(0, 1), left.get(i), right.get(i));
      result =
          Rex.or(
              List.of(decided, Rex.and(List.of(compare("=", left.get(i), right.get(i)), result))));
    }
    return result;
  }

  private static boolean isOneRow(List<RexNode> values) {
    return values.size() == 1
        && (RowValues.isRow(values.get(0))
            || CalciteTypes.of(values.get(0)).kind() == Kind.UNKNOWN);
  }

  private RexNode asValue(List<RexNode> values) {
    return values.size() == 1 ? values.get(0) : rows.of(values);
  }

  RexNode between(List<RexNode> value, List<RexNode> low, List<RexNode> high, boolean symmetric) {
    RexNode ascending =
        Rex.and(List.of(compareRows(">=", value, low), compareRows("<=", value, high)));
    return symmetric ? Rex.or(List.of(ascending, between(value, high, low, false))) : ascending;
  }

  /**
   * PostgreSQL gives the items of an IN list that read no column, if there are several, the type in
   * which they meet the value. Among kinds of string, that decides whether case and padding count.
   */
  List<RexNode> inOneStringType(RexNode value, List<RexNode> items) {
    Predicate<RexNode> readsNoColumn = item -> Rex.columnsUsed(item).isEmpty();
    List<SqlType> types =
        Stream.concat(Stream.of(value), items.stream().filter(readsNoColumn))
            .map(CalciteTypes::of)
            .toList();
    boolean mixed =
        types.stream().map(SqlType::kind).filter(STRINGS::contains).distinct().count() > 1;
    if (types.size() < 3
        || !mixed
        || types.stream().anyMatch(type -> Collation.of(type).isPresent())) {
      return items;
    }
    return Coercion.common(types)
        .map(
            type ->
                items.stream()
                    .map(item -> readsNoColumn.test(item) ? typing.convert(item, type) : item)
                    .toList())
        .orElse(items);
  }

  /** {@code value IN (candidates)}. */
  RexNode among(RexNode value, List<RexNode> candidates) {
    // PostgreSQL gives a list one type, so a real meets the constants of a list as a real.
    boolean asReals =
        CalciteTypes.of(value).kind() == Kind.REAL
            && candidates.stream().filter(Rex::isConstant).count() > 1
            && candidates.stream()
                .noneMatch(candidate -> CalciteTypes.of(candidate).kind() == Kind.DOUBLE);
    boolean asNetworks = CalciteTypes.of(value).kind() == Kind.CIDR && candidates.size() > 1;
    Map<RexNode, List<RexNode>> lists = new LinkedHashMap<>();
    List<RexNode> alternatives = new ArrayList<>();
    for (RexNode candidate : candidates) {
      boolean toReal =
          asReals && Rex.isConstant(candidate) && CalciteTypes.of(candidate).kind().isNumber();
      boolean toCidr = asNetworks && CalciteTypes.of(candidate).kind() == Kind.UNKNOWN;
      RexNode test =
          compare(
              "=",
              value,
              toReal || toCidr ? typing.convert(candidate, CalciteTypes.of(value)) : candidate);
      List<RexNode> sides = Rex.operands(test);
      if (test.isA(SqlKind.EQUALS) && Rex.text(sides.get(1)) != null) {
        lists.computeIfAbsent(sides.get(0), side -> new ArrayList<>()).add(sides.get(1));
      } else {
        alternatives.add(test);
      }
    }
    lists.forEach(
        (side, constants) ->
            alternatives.add(
                constants.size() == 1
                    ? Rex.equal(side, constants.get(0))
                    : Rex.inList(side, constants)));
    return Rex.or(alternatives);
  }

  private Pair align(String operator, RexNode leftValue, RexNode rightValue) {
    RexNode left = typing.byValue(typedLike(leftValue, rightValue));
    RexNode right = typing.byValue(typedLike(rightValue, leftValue));
    SqlType one = CalciteTypes.of(left);
    SqlType other = CalciteTypes.of(right);
    if (Coercion.commonFixed(List.of(one, other)).isPresent()) {
      return new Pair(left, right);
    }
    if (!isOrdering(operator)
        && !one.equals(other)
        && isText(one)
        && isText(other)
        && (one.kind() == Kind.ENUM || other.kind() == Kind.ENUM)) {
      // Another source cannot have this enum, so it holds the labels as text.
      return new Pair(typing.convert(left, SqlType.TEXT), typing.convert(right, SqlType.TEXT));
    }
    SqlType type =
        (RowValues.isRow(left) && RowValues.isRow(right)
                ? Optional.of(RowComparisons.commonType(one, other))
                : Coercion.comparison(one, other))
            .filter(Coercion::comparable)
            .orElseThrow(() -> ExpressionTyping.noOverload(operator, List.of(one, other)));
    if (type.kind() == Kind.CHAR) {
      return Rex.isConstant(left)
          ? padded(operator, right, left).swapped()
          : padded(operator, left, right);
    } else if (one.kind() == other.kind() && COMPARED_AT_ANY_LENGTH.contains(type.kind())) {
      return new Pair(left, right);
    } else if (type.kind() == Kind.NUMERIC) {
      type = SqlType.NUMERIC;
    } else if (type.kind() == Kind.TIMESTAMPTZ
        && (isTimestampAndConstant(left, right) || isTimestampAndConstant(right, left))) {
      type = SqlType.TIMESTAMP;
    }
    return new Pair(typing.convert(left, type), typing.convert(right, type));
  }

  private RexNode typedLike(RexNode value, RexNode other) {
    if (CalciteTypes.of(value).kind() != Kind.UNKNOWN) {
      return value;
    }
    String text = Rex.text(value);
    if (CalciteTypes.of(other).equals(SqlType.FLAG) && text != null && !text.matches(".*\\d.*")) {
      return typing.cast(value, SqlType.BOOLEAN);
    }
    return typing.cast(
        value,
        switch (CalciteTypes.of(other).kind()) {
          case UNKNOWN -> SqlType.TEXT;
          // A cidr has no operators but those of inet.
          case CIDR -> SqlType.INET;
          default -> Coercion.withoutModifiers(CalciteTypes.of(other));
        });
  }

  /** Padding does not count, so values compare as they are only if both are padded to one width. */
  private Pair padded(String operator, RexNode left, RexNode right) {
    SqlType type = CalciteTypes.of(left);
    if (type.kind() == Kind.CHAR && type.precision() > 0 && !isOrdering(operator)) {
      String constant = Rex.text(trimmed(right));
      if (type.equals(CalciteTypes.of(right))
          || (constant != null
              && constant.codePointCount(0, constant.length()) <= type.precision())) {
        return new Pair(left, typing.convert(right, type));
      }
    }
    return new Pair(trimmed(left), trimmed(right));
  }

  private RexNode trimmed(RexNode value) {
    return typing.convert(
        CalciteTypes.of(value).kind() == Kind.CHAR
            ? value
            : typing.convert(value, SqlType.of(Kind.CHAR)),
        SqlType.TEXT);
  }

  /** A date against a constant timestamp, as a comparison of dates. */
  private Optional<RexNode> byDay(String operator, RexNode date, RexNode moment) {
    Kind kind = CalciteTypes.of(moment).kind();
    if (CalciteTypes.of(date).kind() != Kind.DATE
        || Rex.text(moment) == null
        || (kind != Kind.TIMESTAMP && kind != Kind.TIMESTAMPTZ)) {
      return Optional.empty();
    }
    RexNode day = typing.convert(moment, SqlType.DATE);
    if (typing.convert(day, CalciteTypes.of(moment)).equals(moment)) {
      return Optional.of(compare(operator, date, day));
    }
    return isOrdering(operator)
        ? Optional.of(compare(operator.startsWith("<") ? "<=" : ">", date, day))
        : Optional.empty();
  }

  /** A flag that is to equal true or false, as a comparison with 0. */
  private Optional<RexNode> byNumber(String operator, RexNode flag, RexNode truth) {
    if (!operator.equals("=")
        || !CalciteTypes.of(flag).equals(SqlType.FLAG)
        || !(truth.equals(Rex.TRUE) || truth.equals(Rex.FALSE))) {
      return Optional.empty();
    }
    return Optional.of(
        compare(truth.equals(Rex.TRUE) ? "<>" : "=", flag, Rex.constant(SqlType.INTEGER, "0")));
  }

  private static boolean isTimestampAndConstant(RexNode timestamp, RexNode constant) {
    return CalciteTypes.of(timestamp).kind() == Kind.TIMESTAMP && Rex.isConstant(constant);
  }

  private static boolean isText(SqlType type) {
    return type.kind().isString() || type.kind() == Kind.ENUM || type.kind() == Kind.CITEXT;
  }

  private static boolean isOrdering(String operator) {
    return !operator.equals("<>") && (operator.startsWith("<") || operator.startsWith(">"));
  }
}
