package io.accio.core.place;

import io.accio.algebra.Leaf;
import io.accio.algebra.Operator;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.core.bind.BoundQuery;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Tells where a query only looks up a few rows by their primary keys. */
public final class PointLookups {
  private static final int FEW_KEYS = 100;

  private final Set<String> scanned = new HashSet<>();

  private PointLookups() {}

  /** The sources of which a query, with its filters pushed down, asks nothing more. */
  public static Set<String> sources(BoundQuery query) {
    PointLookups lookups = new PointLookups();
    query.shared().values().forEach(lookups::visit);
    lookups.visit(query.root());
    return query.tables().stream()
        .map(Table::source)
        .filter(source -> !lookups.scanned.contains(source))
        .collect(Collectors.toSet());
  }

  private void visit(RelNode relation) {
    Flattener flat = new Flattener(relation);
    List<Flattener.Input> left = new ArrayList<>(flat.inputs);
    BitSet known = new BitSet();
    for (boolean more = true; more; ) {
      more = false;
      for (Flattener.Input input : List.copyOf(left)) {
        if (hasKeyFixed(input, input.on().isEmpty() ? flat.conditions : input.on(), known)) {
          known.set(input.offset(), input.offset() + Rel.width(input.rel()));
          more = left.remove(input);
        }
      }
    }
    for (Flattener.Input input : left) {
      if (input.rel() instanceof Leaf.Scan scan) {
        scanned.add(scan.table().source());
      } else if (input.rel().equals(relation)) {
        relation.getInputs().forEach(this::visit);
      } else {
        visit(input.rel());
      }
    }
  }

  private static boolean hasKeyFixed(
      Flattener.Input input, List<RexNode> conditions, BitSet known) {
    Set<String> fixed = new HashSet<>();
    for (RexNode condition : conditions) {
      List<RexNode> sides = Rex.operands(condition);
      for (int side = 0; side < sides.size(); side++) {
        if (sides.get(side) instanceof RexInputRef column
            && column.getIndex() >= input.offset()
            && column.getIndex() < input.offset() + Rel.width(input.rel())
            && fixes(condition, side, known)) {
          Origins.scannedColumn(input.rel(), column.getIndex() - input.offset())
              .filter(own -> own.bareEquality() != Column.BareEquality.UNUSABLE)
              .ifPresent(own -> fixed.add(own.name()));
        }
      }
    }
    return !fixed.isEmpty()
        && Origins.scanned(input.rel())
            .map(Table::primaryKey)
            .filter(key -> !key.isEmpty() && fixed.containsAll(key))
            .isPresent();
  }

  private static boolean fixes(RexNode condition, int side, BitSet known) {
    if (condition.isA(SqlKind.EQUALS)) {
      RexNode other = Rex.operands(condition).get(1 - side);
      return Rex.isConstant(other)
          || (other instanceof RexInputRef column && known.get(column.getIndex()));
    }
    return Operator.of(condition, Operator.InList.class)
        .filter(list -> list.constants().size() <= FEW_KEYS)
        .isPresent();
  }
}
