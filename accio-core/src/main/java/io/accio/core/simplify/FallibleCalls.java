package io.accio.core.simplify;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Clock;
import io.accio.algebra.Operator;
import io.accio.algebra.Rex;
import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.function.resolve.Folding;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/**
 * Tells the calls that fail for some values of their arguments. A call can fail unless it is known
 * not to be. Running out of the range of a float, a date or a sum of decimals does not count, as
 * real values come nowhere near it; the range of an integer does.
 */
final class FallibleCalls {
  private FallibleCalls() {}

  /** Looks at the outermost call alone. */
  static boolean canFail(RexNode expression) {
    Optional<Operator.InSource> own = Operator.of(expression, Operator.InSource.class);
    if (own.isPresent()) {
      return !own.get().routine().total();
    }
    return Operator.of(expression, Operator.Routine.class)
        .map(
            routine ->
                new Call(
                    routine.signature().name(),
                    Rex.operands(expression).stream().map(Rex::argument).toList(),
                    CalciteTypes.of(expression)))
        .filter(call -> !neverFails(call) && !Clock.decides(expression))
        .isPresent();
  }

  private static boolean neverFails(Call call) {
    Kind result = call.result().kind();
    int count = call.arguments().size();
    return switch (call.name()) {
      case "length", "upper", "lower", "btrim", "ltrim", "rtrim", "concat", "replace" -> true;
      case "strpos", "left", "right", "starts_with", "greatest", "least", "nullif", "md5" -> true;
      case Call.ROW, Call.FIELD -> true;
      case Call.CAST -> holdsEveryValue(call.type(0), call.result());
      // Arrays must agree in their dimensions.
      case "||" -> result != Kind.ARRAY;
      // A json value may hold escapes that no text can.
      case "->", "->>" -> call.type(0).kind() == Kind.JSONB;
      case "@>", "<@", "&&", "<<", "<<=", ">>", ">>=" ->
          call.type(0).kind().hasCodec() || call.type(1).kind().hasCodec();
      case "+", "*", "abs" -> !result.isInteger() && !result.hasCodec();
      // No interval is the difference of infinite timestamps.
      case "-" ->
          !result.isInteger()
              && !result.hasCodec()
              && result != Kind.JSONB
              && !(result == Kind.INTERVAL && isTimestamp(call.type(0)));
      case "/", "%" -> call.constant(1).filter(divisor -> divides(divisor, call)).isPresent();
      case "round" -> count == 1 || call.constant(1).isPresent();
      case "substr", "substring" ->
          call.type(1).kind().isInteger()
              && (count == 2 || call.constant(2).filter(n -> !n.startsWith("-")).isPresent());
      case "~~", "~~*" -> isWholePattern(call);
      case "extract", "date_trunc", "timezone" -> takesItsUnit(call);
      default -> false;
    };
  }

  private static boolean holdsEveryValue(SqlType from, SqlType to) {
    if (from.kind() == Kind.ARRAY && to.kind() == Kind.ARRAY) {
      return holdsEveryValue(from.elementType(), to.elementType());
    } else if (from.kind() == Kind.BIGINT && to.kind() == Kind.OID) {
      return false;
    } else if (to.kind() == Kind.NUMERIC && to.precision() > 0) {
      SqlType exact = Coercion.castResult(from, SqlType.NUMERIC);
      return exact.isFixedNumeric()
          && exact.scale() <= to.scale()
          && exact.precision() - exact.scale() <= to.precision() - to.scale();
    }
    return to.kind().isString() || to.kind() == Kind.CITEXT || Coercion.implicit(from, to);
  }

  /** The least integer has no opposite. */
  private static boolean divides(String divisor, Call call) {
    boolean negates = call.name().equals("/") && divisor.equals("-1");
    return !divisor.matches("[-0.]*") && !(negates && call.result().kind().isInteger());
  }

  private static boolean isWholePattern(Call call) {
    Optional<String> escape = call.arguments().size() == 2 ? Optional.of("\\") : call.constant(2);
    return escape
        .filter(mark -> mark.length() <= 1)
        .flatMap(mark -> call.constant(1).filter(text -> mark.isEmpty() || !text.endsWith(mark)))
        .isPresent();
  }

  /** A unit and a zone that serve one value of a type serve them all. */
  private static boolean takesItsUnit(Call call) {
    SqlType type = call.type(1);
    String sample = isTimestamp(type) || type.kind() == Kind.DATE ? "2000-01-01" : "00:00";
    List<Argument> arguments = new ArrayList<>(call.arguments());
    arguments.set(1, new Argument(type, TextForm.canonical(type, sample)));
    return Folding.fold(new Call(call.name(), arguments, call.result())).isPresent();
  }

  private static boolean isTimestamp(SqlType type) {
    return type.kind() == Kind.TIMESTAMP || type.kind() == Kind.TIMESTAMPTZ;
  }
}
