package io.accio.core.bind;

import io.accio.algebra.Rex;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The values of a statement's parameters, and the types that their uses give them. */
final class Parameters {
  private final List<RexNode> constants = new ArrayList<>();
  private final List<SqlType> types = new ArrayList<>();
  private final IdentityHashMap<RexNode, Integer> positions = new IdentityHashMap<>();

  Parameters(List<@Nullable Object> values) {
    for (Object value : values) {
      SqlType type = value == null ? SqlType.UNKNOWN : TextForm.typeOf(value);
      RexNode constant = Rex.constant(type, value == null ? null : TextForm.format(type, value));
      positions.put(constant, constants.size());
      constants.add(constant);
      types.add(type.kind() == Kind.UNKNOWN ? SqlType.TEXT : type);
    }
  }

  RexNode value(int index) {
    return constants.get(index);
  }

  /** Notes the type that a constant was given, in case it is a parameter. */
  void usedAs(RexNode constant, SqlType type) {
    Integer position = positions.get(constant);
    if (position != null) {
      types.set(position, Coercion.withoutModifiers(type));
    }
  }

  List<SqlType> types() {
    return List.copyOf(types);
  }
}
