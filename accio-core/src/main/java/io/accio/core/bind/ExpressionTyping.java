package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Operator;
import io.accio.algebra.Rex;
import io.accio.catalog.CatalogLookup;
import io.accio.catalog.SourceCall.Form;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.function.Role;
import io.accio.function.Signature;
import io.accio.function.resolve.Folding;
import io.accio.function.resolve.Functions;
import io.accio.setting.Settings;
import io.accio.types.Coercion;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.Zone;
import io.accio.types.ZonedText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Gives expressions the types that their uses need, and computes what is constant. */
final class ExpressionTyping {
  final Collations collations;
  private final Parameters parameters;
  final SourceCallBinder sourceCalls;
  private final Zone zone;
  final ZonedCalls zoned;
  final CatalogCalls catalog;

  ExpressionTyping(
      Parameters parameters,
      SourceCallBinder sourceCalls,
      Supplier<Optional<CatalogLookup>> lookup,
      Settings settings) {
    this.catalog = new CatalogCalls(this, lookup, settings);
    this.collations = new Collations(this, settings.get(Settings.DEFAULT_COLLATION));
    this.zone = settings.get(Settings.TIME_ZONE);
    this.zoned = new ZonedCalls(this, zone);
    this.sourceCalls = sourceCalls;
    this.parameters = parameters;
  }

  Zone zone() {
    return zone;
  }

  /** A call of the overload that PostgreSQL would choose. */
  RexNode call(String name, List<RexNode> arguments) {
    return find(name, arguments)
        .map(signature -> call(signature, arguments))
        .or(() -> sourceCalls.call(name, arguments))
        .orElseThrow(() -> unresolved(name, arguments));
  }

  RexNode call(Signature signature, List<RexNode> arguments) {
    List<RexNode> converted = convert(arguments, signature);
    if (Functions.readsCatalog(signature.name())) {
      return catalog.call(signature, converted);
    }
    Optional<RexNode> inZone = zoned.call(signature, converted);
    if (inZone.isPresent()) {
      return convert(
          inZone.get(), Collation.kept(signature.result(), CalciteTypes.of(inZone.get())));
    }
    if (signature.role() != Role.SCALAR || !signature.deterministic()) {
      return Rex.call(signature, converted);
    }
    if (signature.strict() && converted.stream().anyMatch(Rex::isNullConstant)) {
      return Rex.constant(signature.result(), null);
    }
    return folded(Rex.call(signature, converted), signature.name());
  }

  List<RexNode> convert(List<RexNode> arguments, Signature signature) {
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> convert(arguments.get(i), signature.parameters().get(i)))
        .toList();
  }

  Signature resolve(String name, List<RexNode> arguments) {
    return find(name, arguments).orElseThrow(() -> unresolved(name, arguments));
  }

  /** Our own overload, if one fits. */
  Optional<Signature> find(String name, List<RexNode> arguments) {
    boolean extreme = name.equals("min") || name.equals("max");
    return OpaqueArguments.unfitFor(name, arguments).isEmpty()
        ? Functions.resolve(
                name,
                arguments.stream()
                    .map(Collations::plain)
                    .map(extreme ? ExpressionTyping::ofExtreme : Rex::argument)
                    .toList())
            .map(signature -> collations.apply(signature, arguments))
        : Optional.empty();
  }

  AccioException unresolved(String name, List<RexNode> arguments) {
    Optional<SqlType> opaque = OpaqueArguments.unfitFor(name, arguments);
    if (opaque.isEmpty()) {
      return noOverload(name, arguments.stream().map(CalciteTypes::of).toList());
    }
    return SourceCallBinder.isOperator(name)
        ? sourceCalls.missing(Form.OPERATOR, name, arguments)
        : OpaqueArguments.refusal("function " + name, opaque.get());
  }

  /** These types borrow their min and max from the type that they convert to. */
  private static Argument ofExtreme(RexNode value) {
    return switch (CalciteTypes.of(value).kind()) {
      case CIDR -> Argument.of(SqlType.INET);
      case BYTE_CHAR -> Argument.of(SqlType.TEXT);
      case REG -> Argument.of(SqlType.OID);
      default -> Rex.argument(value);
    };
  }

  /**
   * NULLIF compares as {@code =} does, which for these numbers leaves the first one's type alone.
   */
  RexNode nullIf(RexNode value, RexNode other) {
    Kind first = CalciteTypes.of(value).kind();
    Kind second = CalciteTypes.of(other).kind();
    boolean asDoubles =
        first != second
            && first.isNumber()
            && second.isNumber()
            && (first.isFloat() || second.isFloat());
    RexNode result =
        call(
            "nullif",
            asDoubles
                ? List.of(convert(value, SqlType.DOUBLE), convert(other, SqlType.DOUBLE))
                : List.of(value, other));
    if (first == Kind.TEXT && CalciteTypes.of(result).isVarchar()) {
      return convert(result, SqlType.TEXT);
    }
    return first == Kind.REAL || (first.isInteger() && second.isInteger())
        ? convert(result, CalciteTypes.of(value))
        : result;
  }

  /** CAST. */
  RexNode cast(RexNode value, SqlType type) {
    SqlType from = CalciteTypes.of(value);
    if (from.equals(SqlType.FOREIGN) && !type.kind().isString() && type.kind() != Kind.OPAQUE) {
      // No source can say what such a cast means, so it asks for the text to be parsed.
      return cast(cast(value, SqlType.TEXT), type);
    }
    if (type.kind() == Kind.OPAQUE || !Coercion.explicit(from, type)) {
      return sourceCalls.cast(value, type);
    }
    RexNode result = narrowed(convert(value, Coercion.castResult(from, type)), type);
    return convert(result, Collation.kept(from, CalciteTypes.of(result)));
  }

  /** The value in exactly this type, to which it must be able to convert. */
  RexNode convert(RexNode value, SqlType type) {
    SqlType from = CalciteTypes.of(value);
    if (from.equals(type)) {
      return value;
    }
    if (Collation.of(from).isPresent() || Collation.of(type).isPresent()) {
      return Collations.relabel(convert(Collations.plain(value), Collation.without(type)), type);
    }
    String text = Rex.text(value);
    if (from.kind() == Kind.UNKNOWN) {
      if (type.kind() == Kind.OPAQUE) {
        return text == null ? Rex.constant(type, null) : sourceCalls.cast(value, type);
      }
      parameters.usedAs(value, type);
      return catalog
          .cast(value, type)
          .orElseGet(
              () -> Rex.constant(type, text == null ? null : ZonedText.read(type, text, zone)));
    }
    if (from.equals(SqlType.FLAG) && type.kind() == Kind.BOOLEAN) {
      return Rex.test(SqlStdOperatorTable.NOT_EQUALS, value, Rex.constant(SqlType.INTEGER, "0"));
    }
    if ((from.kind() == Kind.CITEXT || type.kind() == Kind.CITEXT)
        && from.kind() != Kind.TEXT
        && type.kind() != Kind.TEXT) {
      return convert(convert(value, SqlType.TEXT), type);
    }
    return Rex.isNullConstant(value)
        ? Rex.constant(type, null)
        : catalog
            .cast(value, type)
            .or(() -> zoned.cast(value, type))
            .orElseGet(() -> folded(Rex.cast(value, type), Call.CAST));
  }

  /** A value that nothing else gives a type is text. */
  RexNode settle(RexNode value) {
    SqlType type = CalciteTypes.of(value);
    return type.kind() == Kind.UNKNOWN ? convert(value, Collation.kept(type, SqlType.TEXT)) : value;
  }

  /** A value that can be grouped or sorted. */
  RexNode comparable(RexNode value) {
    CatalogCalls.requireDistinguishable(value);
    RexNode settled = settle(value);
    SqlType type = CalciteTypes.of(settled);
    if (type.equals(SqlType.FOREIGN)) {
      throw OpaqueArguments.refusal("grouping or order", type);
    } else if (type.kind() != Kind.OPAQUE && !Coercion.comparable(type)) {
      throw new AccioException(
              ErrorCode.UNKNOWN_FUNCTION,
              "Values of type " + CalciteTypes.of(settled) + " cannot be compared.")
          .withHint("Cast them to jsonb or text.");
    }
    return settled;
  }

  RexNode condition(RexNode value) {
    Kind kind = CalciteTypes.of(value).kind();
    if (!Coercion.implicit(CalciteTypes.of(value), SqlType.BOOLEAN)) {
      throw new AccioException(
              ErrorCode.TYPE_MISMATCH,
              "A condition must be boolean, but this is " + CalciteTypes.of(value) + ".")
          .withHint(kind.isInteger() ? CallHints.INTEGER_AS_BOOLEAN : "");
    }
    return convert(value, SqlType.BOOLEAN);
  }

  /** The values in the one type where they meet. */
  List<RexNode> unify(List<RexNode> values, String construct) {
    List<RexNode> typed = values.stream().filter(value -> !isBareNull(value)).toList();
    SqlType rough =
        Coercion.common(typed.stream().map(CalciteTypes::of).map(Collation::without).toList())
            .map(type -> collations.common(type, values))
            .orElseThrow(
                () ->
                    new AccioException(
                            ErrorCode.TYPE_MISMATCH,
                            construct
                                + " cannot mix "
                                + typed.stream()
                                    .map(CalciteTypes::of)
                                    .filter(type -> type.kind() != Kind.UNKNOWN)
                                    .map(SqlType::toString)
                                    .distinct()
                                    .collect(Collectors.joining(" and "))
                                + ".")
                        .withHint("Cast them to one type."));
    return values.stream().map(value -> convert(value, rough)).toList();
  }

  /**
   * An expression of the same value, though perhaps with more trailing zeros, that avoids the slow
   * free numerics. It serves where only the value counts.
   */
  RexNode byValue(RexNode value) {
    if (!CalciteTypes.of(value).isFreeNumeric()) {
      return value;
    }
    List<RexNode> operands = new ArrayList<>(Rex.operands(value));
    if (Rex.isConstant(value)) {
      return Rex.isNullConstant(value)
          ? Rex.constant(SqlType.numeric(1, 0), null)
          : narrowed(value, SqlType.NUMERIC);
    } else if (Rex.isCall(value, Call.CAST) && CalciteTypes.of(value).equals(SqlType.NUMERIC)) {
      RexNode inner = byValue(operands.get(0));
      return Coercion.commonFixed(List.of(CalciteTypes.of(inner)))
          .map(fixed -> convert(inner, fixed))
          .orElse(value);
    } else if (value.isA(SqlKind.CASE) || value.isA(SqlKind.COALESCE)) {
      operands.replaceAll(this::byValue);
      return Coercion.commonFixed(
              operands.stream()
                  .map(CalciteTypes::of)
                  .filter(type -> type.kind() == Kind.NUMERIC)
                  .toList())
          .map(
              fixed ->
                  operands.stream()
                      .map(
                          each ->
                              CalciteTypes.of(each).kind() == Kind.NUMERIC
                                  ? convert(each, fixed)
                                  : each)
                      .toList())
          .map(branches -> value.isA(SqlKind.CASE) ? Rex.choice(branches) : Rex.coalesce(branches))
          .orElse(value);
    } else if (Stream.of("+", "-", "*").anyMatch(name -> Rex.isCall(value, name))) {
      operands.replaceAll(this::byValue);
      if (operands.stream().allMatch(operand -> CalciteTypes.of(operand).isFixedNumeric())) {
        return call(
            Operator.of(value, Operator.Routine.class).orElseThrow().signature().name(), operands);
      }
    }
    return value;
  }

  /** A constant that was asked to be a bare numeric, in the fixed type that shows it as it is. */
  private static RexNode narrowed(RexNode value, SqlType asked) {
    String text = Rex.text(value);
    if (text == null
        || !asked.equals(SqlType.NUMERIC)
        || !Character.isDigit(text.charAt(text.length() - 1))) {
      return value;
    }
    return Rex.constant(Coercion.numericOf(new BigDecimal(text)), text);
  }

  private static boolean isBareNull(RexNode value) {
    return Rex.isNullConstant(value) && CalciteTypes.of(value).kind() == Kind.UNKNOWN;
  }

  private static RexNode folded(RexNode call, String name) {
    List<RexNode> operands = Rex.operands(call);
    if (operands.stream().anyMatch(operand -> Rex.text(operand) == null)) {
      return call;
    }
    SqlType result = CalciteTypes.of(call);
    return Folding.fold(new Call(name, operands.stream().map(Rex::argument).toList(), result))
        .map(text -> Rex.constant(result, text))
        .orElse(call);
  }

  static AccioException noOverload(String name, List<SqlType> types) {
    boolean operator = !Character.isLetter(name.charAt(0));
    if (!operator && !Functions.names().contains(name)) {
      return new AccioException(
              ErrorCode.UNKNOWN_FUNCTION, "The function " + name + " is not supported.")
          .withHint(CallHints.insteadOf(name));
    }
    Optional<String> missing = CallHints.missingForm(name, types);
    if (missing.isPresent()) {
      return new AccioException(ErrorCode.UNSUPPORTED, missing.get());
    }
    String shown =
        operator
            ? "operator "
                + (types.size() > 1
                    ? types.get(0) + " " + name + " " + types.get(1)
                    : name + " " + types.get(0))
            : "function "
                + name
                + types.stream().map(SqlType::toString).collect(Collectors.joining(", ", "(", ")"));
    return new AccioException(ErrorCode.UNKNOWN_FUNCTION, "There is no " + shown + ".")
        .withHint(CallHints.cast(name, types));
  }
}
