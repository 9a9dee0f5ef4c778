package io.accio.core.system.scan;

import static java.util.Objects.requireNonNull;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Operator;
import io.accio.algebra.Rex;
import io.accio.core.catalog.NameFilter;
import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.function.resolve.Folding;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Works out what a condition demands of one column. */
final class ColumnConditions {
  private static final Set<String> MATCHES = Set.of("~~", "~~*", "~", "~*");
  private static final Set<String> OF_NAMES = Set.of("quote_ident", "lower", "upper");
  private static final String LITERAL = "(?:[^\\\\^$.|?*+()\\[\\]{}]|\\\\\\p{Punct})";

  /** A regular expression for one whole text, perhaps in parentheses. */
  private static final Pattern WHOLE =
      Pattern.compile("\\^(?:\\((" + LITERAL + "*+)\\)|(" + LITERAL + "*+))\\$");

  /**
   * One that starts with some text, and has neither alternatives nor a group that may be absent.
   */
  private static final Pattern START =
      Pattern.compile("\\^\\(?(" + LITERAL + "*+)(?![?*{])(?:[^|)]++|\\)(?![?*{]))*+");

  private ColumnConditions() {}

  /** Only values that pass can make the condition true. */
  static Restriction on(int column, RexNode condition) {
    return on(column, condition, true);
  }

  /** The expression beneath the casts that leave a value's text as it is. */
  static RexNode withoutCasts(RexNode value) {
    if (!Rex.isCall(value, Call.CAST)) {
      return value;
    }
    RexNode inner = Rex.operands(value).get(0);
    SqlType from = CalciteTypes.of(inner);
    SqlType to = CalciteTypes.of(value);
    boolean alike =
        to.kind() == Kind.TEXT
            ? isText(from)
                && to.precision() == 0
                && (from.labels().equals(to.labels()) || !to.labels().equals(SqlType.NAME.labels()))
            : to.kind().isInteger() && isNumber(from);
    return alike ? withoutCasts(inner) : value;
  }

  /** Whether values of these types are equal just when their texts are. */
  static boolean areEqualAsText(RexNode left, RexNode right) {
    SqlType one = CalciteTypes.of(left);
    SqlType other = CalciteTypes.of(right);
    return (isText(one) && isText(other))
        || (isNumber(one) && isNumber(other))
        || (one.kind() == Kind.BOOLEAN && other.kind() == Kind.BOOLEAN);
  }

  private static boolean isText(SqlType type) {
    return type.kind() == Kind.TEXT || type.kind() == Kind.BYTE_CHAR;
  }

  private static boolean isNumber(SqlType type) {
    return type.kind().isInteger() || type.kind() == Kind.OID;
  }

  private static Restriction on(int column, RexNode condition, boolean truth) {
    List<RexNode> operands = Rex.operands(condition);
    if (condition.isA(SqlKind.NOT)) {
      return on(column, operands.get(0), !truth);
    } else if (condition.isA(SqlKind.AND) || condition.isA(SqlKind.OR)) {
      return operands.stream()
          .map(operand -> on(column, operand, truth))
          .reduce(condition.isA(SqlKind.AND) == truth ? Restriction::and : Restriction::or)
          .orElseThrow();
    } else if (condition.isA(SqlKind.CASE)) {
      return choice(column, operands, truth);
    } else if (Rex.isConstant(condition)) {
      return condition.equals(truth ? Rex.TRUE : Rex.FALSE)
          ? Restriction.NONE
          : Restriction.among(Set.of());
    } else if (isColumn(condition, column)) {
      return among(Set.of("t"), truth);
    } else if (condition.isA(SqlKind.EQUALS) || condition.isA(SqlKind.NOT_EQUALS)) {
      int side = Rex.isConstant(operands.get(0)) ? 1 : 0;
      return listed(
          column,
          operands.get(side),
          List.of(operands.get(1 - side)),
          condition.isA(SqlKind.EQUALS) == truth);
    }
    Optional<Operator.InList> list = Operator.of(condition, Operator.InList.class);
    if (list.isPresent()) {
      return listed(column, operands.get(0), list.get().constants(), truth);
    } else if (operands.isEmpty() || !isColumn(operands.get(0), column)) {
      return Restriction.NONE;
    } else if (Rex.isCall(condition, "pg_table_is_visible")) {
      return truth ? Restriction.VISIBLE : Restriction.NONE;
    }
    return match(condition, truth);
  }

  /** A CASE has the value of one of the branches that can be reached. */
  private static Restriction choice(int column, List<RexNode> operands, boolean truth) {
    RexNode test = operands.get(0);
    if (operands.size() == 1) {
      return on(column, test, truth);
    }
    Restriction first = on(column, operands.get(1), truth);
    Restriction rest = choice(column, operands.subList(2, operands.size()), truth);
    return constantTruth(test).map(taken -> taken ? first : rest).orElseGet(() -> first.or(rest));
  }

  private static Optional<Boolean> constantTruth(RexNode test) {
    List<RexNode> sides = Rex.operands(test);
    if (Rex.isConstant(test)) {
      return Optional.of(test.equals(Rex.TRUE));
    }
    return test.isA(SqlKind.EQUALS)
            && sides.stream().allMatch(side -> Rex.text(side) != null)
            && areEqualAsText(sides.get(0), sides.get(1))
        ? Optional.of(Objects.equals(Rex.text(sides.get(0)), Rex.text(sides.get(1))))
        : Optional.empty();
  }

  private static boolean isColumn(RexNode value, int column) {
    return withoutCasts(value) instanceof RexInputRef reference && reference.getIndex() == column;
  }

  /** The column, or a function of it alone, is among some constants. */
  private static Restriction listed(int column, RexNode value, List<RexNode> list, boolean truth) {
    if (!list.stream().allMatch(each -> Rex.text(each) != null && areEqualAsText(value, each))) {
      return Restriction.NONE;
    }
    Set<String> texts =
        list.stream().map(each -> requireNonNull(Rex.text(each))).collect(Collectors.toSet());
    RexNode call = withoutCasts(value);
    String function =
        OF_NAMES.stream()
            .filter(name -> Rex.isCall(call, name) && isColumn(Rex.operands(call).get(0), column))
            .findFirst()
            .orElse(null);
    if (function == null) {
      return isColumn(value, column) ? among(texts, truth) : Restriction.NONE;
    } else if (truth && function.equals("quote_ident")) {
      return Restriction.among(
          texts.stream().map(ColumnConditions::unquoted).collect(Collectors.toSet()));
    }
    SqlType type = CalciteTypes.of(Rex.operands(call).get(0));
    return Restriction.passing(
        text ->
            Folding.fold(
                    new Call(function, List.of(new Argument(type, text)), CalciteTypes.of(call)))
                .map(result -> texts.contains(result) == truth)
                .orElse(true));
  }

  private static String unquoted(String name) {
    return name.length() > 1 && name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }

  private static Restriction among(Set<String> texts, boolean truth) {
    return truth ? Restriction.among(texts) : Restriction.passing(text -> !texts.contains(text));
  }

  /** LIKE or a regular expression, with a constant pattern. */
  private static Restriction match(RexNode condition, boolean truth) {
    String name =
        MATCHES.stream().filter(each -> Rex.isCall(condition, each)).findFirst().orElse(null);
    List<Argument> arguments = Rex.operands(condition).stream().map(Rex::argument).toList();
    if (name == null
        || arguments.get(0).type().kind() != Kind.TEXT
        || arguments.stream().skip(1).anyMatch(argument -> argument.constant() == null)) {
      return Restriction.NONE;
    }
    Predicate<String> test =
        text -> {
          List<Argument> given = new ArrayList<>(arguments);
          given.set(0, new Argument(arguments.get(0).type(), text));
          // A pattern that is wrong fails later, in the query.
          return Folding.fold(new Call(name, given, SqlType.BOOLEAN))
              .map(result -> result.equals("t") == truth)
              .orElse(true);
        };
    String pattern = requireNonNull(arguments.get(1).constant());
    if (truth && name.equals("~")) {
      return regular(pattern, test);
    }
    boolean usualEscape = arguments.size() == 2 || "\\".equals(arguments.get(2).constant());
    return truth && name.equals("~~") && usualEscape && !pattern.endsWith("\\")
        ? like(pattern, test)
        : Restriction.passing(test);
  }

  private static Restriction like(String pattern, Predicate<String> test) {
    int wildcard = pattern.indexOf('%');
    if (wildcard == 0) {
      return Restriction.passing(test);
    }
    // With only one wildcard for many characters, the regular expression cannot take long.
    NameFilter start =
        NameFilter.like(wildcard < 0 ? pattern : pattern.substring(0, wildcard) + "%");
    Pattern regular = start.pattern();
    if (regular == null) {
      // The wildcard that was found may have been escaped.
      return wildcard < 0
          ? Restriction.among(Set.of(requireNonNull(start.only())))
          : Restriction.passing(test);
    }
    boolean escaped = wildcard > 0 && pattern.charAt(wildcard - 1) == NameFilter.ESCAPE;
    return escaped
        ? Restriction.passing(test)
        : Restriction.pattern(
            test,
            text -> {
              Matcher matcher = regular.matcher(text);
              return matcher.matches() || matcher.hitEnd();
            });
  }

  private static Restriction regular(String pattern, Predicate<String> test) {
    Matcher whole = WHOLE.matcher(pattern);
    if (whole.matches()) {
      return Restriction.among(Set.of(unescaped(whole.group(whole.group(1) == null ? 2 : 1))));
    }
    Matcher start = START.matcher(pattern);
    if (!start.matches() || start.group(1).isEmpty()) {
      return Restriction.passing(test);
    }
    String prefix = unescaped(start.group(1));
    return Restriction.pattern(test, text -> text.startsWith(prefix) || prefix.startsWith(text));
  }

  private static String unescaped(String literal) {
    return literal.replaceAll("\\\\(.)", "$1");
  }
}
