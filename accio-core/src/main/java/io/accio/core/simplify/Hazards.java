package io.accio.core.simplify;

import io.accio.algebra.Leaf;
import io.accio.algebra.Operator;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Types;
import io.accio.algebra.Window;
import io.accio.catalog.Table;
import io.accio.function.Call;
import io.accio.types.Coercion;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Tells which expressions must not be tried on rows that the query as written would skip. */
public final class Hazards {
  private static final Set<String> TOTAL =
      Set.of(
          "length",
          "upper",
          "lower",
          "btrim",
          "ltrim",
          "rtrim",
          "||",
          "concat",
          "replace",
          "strpos",
          "left",
          "right",
          "starts_with",
          "greatest",
          "least",
          "nullif",
          "md5",
          "->",
          "->>");
  private static final Set<String> TOTAL_WITH_CONSTANTS =
      Set.of("~~", "~~*", "substring", "substr", "extract", "date_trunc", "round", "/", "%");
  private static final Set<String> OVERFLOWING = Set.of("+", "-", "*", "abs");

  private Hazards() {}

  /** Whether some value of its columns makes it raise an error. */
  public static boolean canFail(RexNode expression) {
    return Rex.contains(expression, Hazards::isPartial);
  }

  public static boolean canFail(RelNode relation) {
    return Rel.anyExpression(relation, Hazards::isPartial);
  }

  public static boolean isVolatile(RelNode relation) {
    return Rel.descendants(relation).stream().anyMatch(Hazards::isVolatileItself);
  }

  public static boolean isVolatileItself(RelNode operator) {
    return !Rel.expressions(operator).stream().allMatch(RexUtil::isDeterministic);
  }

  /** Whether computing it twice gives the same rows, which a LIMIT or a window's ties need not. */
  public static boolean isRepeatable(RelNode relation) {
    return Rel.descendants(relation).stream()
        .noneMatch(
            node -> node instanceof Sort || node instanceof Window || isVolatileItself(node));
  }

  /**
   * Whether a source gives the same rows each time that it computes this in one snapshot. A view or
   * a WITH query may hide a LIMIT or {@code random()}, and a foreign table is in no snapshot.
   */
  public static boolean isRepeatableInSource(RelNode relation) {
    return isRepeatable(relation)
        && Rel.descendants(relation).stream().noneMatch(Hazards::isOpaque);
  }

  /** Whether two reads of it in one snapshot may differ. */
  public static boolean isOpaque(Table table) {
    return table.form() == Table.Form.VIEW || table.form() == Table.Form.FOREIGN;
  }

  private static boolean isOpaque(RelNode operator) {
    return operator instanceof Leaf.Named
        || (operator instanceof Leaf.Scan scan && isOpaque(scan.table()));
  }

  private static boolean isPartial(RexNode expression) {
    Optional<Operator.Routine> routine = Operator.of(expression, Operator.Routine.class);
    if (routine.isEmpty()) {
      return false;
    }
    String name = routine.get().signature().name();
    List<RexNode> operands = Rex.operands(expression);
    if (name.equals(Call.CAST)) {
      SqlType from = Types.of(operands.get(0));
      SqlType to = Types.of(expression);
      boolean narrows =
          to.isFixedNumeric()
              && Coercion.commonFixed(List.of(from, to)).filter(to::equals).isEmpty();
      return narrows || !(to.kind().isString() || Coercion.implicit(from, to));
    } else if (OVERFLOWING.contains(name)) {
      return Types.of(expression).kind().isInteger();
    } else if (TOTAL_WITH_CONSTANTS.contains(name)) {
      boolean divides = name.equals("/") || name.equals("%");
      String divisor = divides ? Rex.text(operands.get(1)) : "1";
      return operands.stream().filter(operand -> !Rex.isConstant(operand)).count() > 1
          || divisor == null
          || divisor.matches("[-0.]*");
    }
    return !TOTAL.contains(name);
  }
}
