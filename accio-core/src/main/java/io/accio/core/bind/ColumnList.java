package io.accio.core.bind;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** The columns of a projection being gathered, each expression once. */
final class ColumnList {
  private final List<RexNode> columns = new ArrayList<>();

  ColumnList() {}

  /** Starts with these columns, even if some of them repeat. */
  ColumnList(List<RexNode> first) {
    columns.addAll(first);
  }

  /** The position of the expression, which is added if it is new. */
  int place(RexNode expression) {
    int position = columns.indexOf(expression);
    return position >= 0 ? position : append(expression);
  }

  int append(RexNode expression) {
    columns.add(expression);
    return columns.size() - 1;
  }

  List<RexNode> list() {
    return List.copyOf(columns);
  }
}
