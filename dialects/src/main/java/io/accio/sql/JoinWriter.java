package io.accio.sql;

import io.accio.dialect.Syntax.Feature;
import io.accio.sql.Fragment.Binding;
import io.accio.sql.Fragment.Nature;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/** Writes joins, which add to the FROM clause of their left side or test EXISTS in its WHERE. */
final class JoinWriter {
  private final RelationWriter relations;

  JoinWriter(RelationWriter relations) {
    this.relations = relations;
  }

  Select join(Join join) {
    JoinRelType type = join.getJoinType();
    Select left = side(join.getLeft(), type.generatesNullsOnLeft());
    Select right = side(join.getRight(), type.generatesNullsOnRight());
    List<Fragment> columns = Stream.concat(left.columns.stream(), right.columns.stream()).toList();
    List<Fragment> conditions = relations.conditions(columns, join.getCondition());
    if (!type.projectsRight()) {
      right.where.addAll(conditions);
      return exists(left, right, type);
    }
    relations.over(left).require(type == JoinRelType.FULL ? Feature.FULL_JOIN : Feature.JOIN);
    String table = right.tables > 1 ? Select.nested(right.from) : right.from;
    left.from +=
        Select.BREAK
            + (type == JoinRelType.INNER && conditions.isEmpty()
                ? "CROSS JOIN " + table
                : (type == JoinRelType.INNER ? "" : type.name() + " ")
                    + "JOIN "
                    + table
                    + " ON "
                    + (conditions.isEmpty() ? "1 = 1" : Select.allOf(conditions, " ")));
    left.tables += right.tables;
    left.where.addAll(right.where);
    left.columns = columns;
    return left;
  }

  /** A side that an outer join pads with NULLs must finish its filters and expressions first. */
  private Select side(RelNode relation, boolean padded) {
    Select select = relations.select(relation);
    boolean plain =
        select.where.isEmpty()
            && select.columns.stream()
                .allMatch(column -> column.isColumn() || column.nature() == Nature.READ);
    return (padded && !plain) || Repeats.isVolatile(relation)
        ? relations.subquery(select)
        : relations.joinable(select);
  }

  Select correlate(Correlate correlate) {
    Select left = side(correlate.getLeft(), false);
    if (correlate.getJoinType().projectsRight() && !left.where.isEmpty()) {
      // The right side must not be tried, and fail, on rows that the filter leaves out.
      left = relations.subquery(left);
    }
    Select right = relations.inside(correlate, left.columns);
    if (!correlate.getJoinType().projectsRight()) {
      return exists(left, relations.joinable(right), correlate.getJoinType());
    }
    relations.over(left).require(Feature.LATERAL);
    right = relations.subquery(right);
    left.from +=
        Select.BREAK
            + (correlate.getJoinType() == JoinRelType.INNER
                ? "CROSS JOIN LATERAL " + right.from
                : "LEFT JOIN LATERAL " + right.from + " ON TRUE");
    left.tables++;
    left.columns = Stream.concat(left.columns.stream(), right.columns.stream()).toList();
    return left;
  }

  private Select exists(Select left, Select right, JoinRelType type) {
    relations.over(left).require(Feature.EXISTS);
    String test =
        (type == JoinRelType.ANTI ? "NOT EXISTS " : "EXISTS ")
            + Select.nested(right.text(List.of("1")));
    left.where.add(Fragment.computed(test, Binding.NOT));
    return left;
  }
}
