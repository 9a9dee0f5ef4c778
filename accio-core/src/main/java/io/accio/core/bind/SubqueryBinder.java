package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Correlations;
import io.accio.algebra.Leaf;
import io.accio.algebra.Measure;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.SortKey;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.simplify.ExpressionSafety;
import io.accio.parse.Expression;
import io.accio.parse.Expression.Quantified;
import io.accio.parse.Expression.Subquery;
import io.accio.parse.Query;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Turns each sub-query into a lateral join onto its level's rows. One that decides a whole WHERE
 * condition becomes a semi- or anti-join. Any other is reduced to exactly one row by an aggregate,
 * and the rest of its work stays in the outer expression, so that it fails only where it is used.
 */
final class SubqueryBinder {
  private final Binder binder;
  private final QueryLevel level;

  /** A sub-query's rows, which know the level's row by {@code correlation}. */
  private record Inner(RelNode rows, CorrelationId correlation) {
    Inner with(RelNode other) {
      return new Inner(other, correlation);
    }
  }

  SubqueryBinder(Binder binder, QueryLevel level) {
    this.binder = binder;
    this.level = level;
  }

  /** Keeps the level's rows that pass a WHERE, HAVING or ON condition. */
  void filter(Expression condition) {
    ExpressionBinder expressions = new ExpressionBinder(binder, level);
    Map<Boolean, List<Expression>> byPlainness =
        conjuncts(condition).collect(Collectors.partitioningBy(CallKinds::isPlain));
    keep(
        Rex.and(
            byPlainness.getOrDefault(true, List.of()).stream()
                .map(expressions::condition)
                .toList()));
    for (Expression conjunct : byPlainness.getOrDefault(false, List.of())) {
      if (!binder.text.at(conjunct.at(), () -> filterByJoin(conjunct, false))) {
        keep(expressions.condition(conjunct));
      }
    }
  }

  RexNode value(Subquery subquery) {
    CorrelationId correlation = binder.cluster.createCorrel();
    BoundRelation relation =
        new QueryBinder(binder)
            .query(subquery.query(), level.environment().inside(level, correlation));
    Inner inner = new Inner(relation.visible(), correlation);
    if (subquery.use() == Subquery.Use.EXISTS) {
      return exists(inner);
    }
    if (relation.names().size() != 1) {
      throw new AccioException(
          ErrorCode.SYNTAX,
          "This sub-query must give one column, but gives " + relation.names().size() + ".");
    }
    return subquery.use() == Subquery.Use.ARRAY ? array(relation, correlation) : scalar(inner);
  }

  RexNode quantified(Quantified quantified, List<RexNode> value, Query query) {
    Inner inner = stable(bind(query));
    if (!isMembership(quantified) || value.size() > 1) {
      return fold(quantified, value, inner);
    }
    RexNode found = exists(matching(inner, "=", value));
    RexNode member =
        Rex.choice(
            List.of(
                found,
                Rex.TRUE,
                isUndecided(inner, value.get(0)),
                Rex.constant(SqlType.BOOLEAN, null),
                Rex.FALSE));
    return quantified.all() ? Rex.not(member) : member;
  }

  RexNode overArray(Quantified quantified, List<RexNode> value, RexNode array) {
    CorrelationId correlation = binder.cluster.createCorrel();
    RexNode elements =
        binder.typing.call("unnest", List.of(Correlations.fromInside(array, correlation)));
    RexNode result =
        fold(quantified, value, new Inner(new Leaf.Series(binder.cluster, elements), correlation));
    return Rex.choice(List.of(Rex.isNull(array), Rex.constant(SqlType.BOOLEAN, null), result));
  }

  /** Repeats each of the level's rows for each value of a function in the select list. */
  RexNode expand(RexNode call) {
    return expand(call, false).get(0);
  }

  /** Likewise, and gives the value and perhaps its position. */
  List<RexNode> expand(RexNode call, boolean numbered) {
    CorrelationId correlation = binder.cluster.createCorrel();
    return attach(
        new Inner(
            new Leaf.Series(binder.cluster, Correlations.fromInside(call, correlation), numbered),
            correlation));
  }

  /**
   * The values of such a function as an array.
   *
   * @param order by the values, which are column 0, or by their positions, which are column 1
   */
  RexNode gathered(RexNode call, SortKey order) {
    CorrelationId correlation = binder.cluster.createCorrel();
    RelNode values =
        new Leaf.Series(
            binder.cluster, Correlations.fromInside(call, correlation), order.column() == 1);
    return array(
        new BoundRelation(values, List.of("value"), List.of(order), Map.of()), correlation);
  }

  /** Repeats each of the level's rows for each row of a sub-query. */
  void attachAll(Query query) {
    join(bind(query), JoinRelType.INNER);
  }

  private boolean filterByJoin(Expression condition, boolean negated) {
    if (ExpressionBinder.isOperation(condition, "not")) {
      return filterByJoin(condition.children().get(0), !negated);
    }
    if (condition instanceof Subquery subquery && subquery.use() == Subquery.Use.EXISTS) {
      join(bind(subquery.query()), negated ? JoinRelType.ANTI : JoinRelType.SEMI);
      return true;
    }
    if (!(condition instanceof Quantified quantified
        && quantified.set() instanceof Subquery set
        && set.use() == Subquery.Use.VALUE)) {
      return false;
    }
    List<RexNode> value = new ExpressionBinder(binder, level).row(quantified.value());
    Inner inner = bind(set.query());
    if (isMembership(quantified) && quantified.all() != negated && value.size() == 1) {
      // NOT IN, split so that the join stays an equality.
      inner = stable(inner);
      join(matching(inner, "=", value), JoinRelType.ANTI);
      keep(Rex.not(isUndecided(inner, value.get(0))));
      return true;
    }
    RexNode test =
        isMembership(quantified) ? test(inner, "=", value) : witness(quantified, inner, value);
    boolean needsWitness = quantified.all() == negated;
    RexNode counted = needsWitness ? test : Rex.coalesce(List.of(test, Rex.TRUE));
    join(
        inner.with(Rel.filter(inner.rows, List.of(counted))),
        needsWitness ? JoinRelType.SEMI : JoinRelType.ANTI);
    return true;
  }

  /** ANY is true, and ALL false, if some row is a witness; else NULL if some row might be one. */
  private RexNode fold(Quantified quantified, List<RexNode> value, Inner inner) {
    RexNode witness = witness(quantified, inner, value);
    RelNode tests = Rel.project(inner.rows, List.of(witness, Rex.isNull(witness)));
    List<RexNode> some =
        attach(
            inner.with(
                Rel.aggregate(
                    tests,
                    0,
                    List.of(Measure.of("bool_or", tests, 0), Measure.of("bool_or", tests, 1)))));
    RexNode any =
        Rex.choice(
            List.of(
                some.get(0),
                Rex.TRUE,
                some.get(1),
                Rex.constant(SqlType.BOOLEAN, null),
                Rex.FALSE));
    return quantified.all() ? Rex.not(any) : any;
  }

  private RexNode witness(Quantified quantified, Inner inner, List<RexNode> value) {
    RexNode test = test(inner, quantified.operator(), value);
    return quantified.all() ? Rex.not(test) : test;
  }

  private Inner matching(Inner inner, String operator, List<RexNode> value) {
    return inner.with(Rel.filter(inner.rows, List.of(test(inner, operator, value))));
  }

  private RexNode test(Inner inner, String operator, List<RexNode> value) {
    List<RexNode> outer =
        value.stream().map(part -> Correlations.fromInside(part, inner.correlation)).toList();
    return binder.sourceCalls.over(
        new QueryLevel(
            level.environment().inside(level, inner.correlation), Scope.EMPTY, inner.rows),
        () -> new ExpressionBinder(binder, level).test(operator, outer, Rex.columns(inner.rows)));
  }

  /** Whether a NULL on either side keeps IN from being false. */
  private RexNode isUndecided(Inner inner, RexNode value) {
    List<RexNode> counts =
        attach(
            inner.with(
                Rel.aggregate(
                    inner.rows,
                    0,
                    List.of(Measure.of("count", inner.rows), Measure.of("count", inner.rows, 0)))));
    RexNode hasNull = Rex.test(SqlStdOperatorTable.LESS_THAN, counts.get(1), counts.get(0));
    return Rex.and(
        List.of(
            isPositive(counts.get(0)),
            Rex.or(List.of(Rex.isNull(binder.typing.settle(value)), hasNull))));
  }

  private RexNode exists(Inner inner) {
    RelNode rows = Rel.prefix(inner.rows, 0);
    RelNode enough = Correlations.isCorrelated(rows) ? rows : Rel.sort(rows, List.of(), 0, 1L);
    return isPositive(
        attach(inner.with(Rel.aggregate(enough, 0, List.of(Measure.of("count", enough))))).get(0));
  }

  private RexNode scalar(Inner inner) {
    if (binder.marksCasts()) {
      // Such a query is never run, and all that counts is where the value comes from.
      return attach(inner).get(0);
    }
    // A source's own routine stays with the rows that it reads.
    Project top =
        inner.rows instanceof Project project
                && (isOneRow(project.getInput()) || !Rex.callsSource(project.getProjects().get(0)))
            ? project
            : null;
    RelNode rows = top == null ? inner.rows : top.getInput();
    RexNode value = top == null ? Rex.column(rows, 0) : top.getProjects().get(0);
    RexNode none = Rex.constant(CalciteTypes.of(value), null);
    if (isOneRow(rows)) {
      return outside(value, inner, Rel.width(rows) == 0 ? List.of() : attach(inner.with(rows)));
    }
    if (rows instanceof Filter having && isOneRow(having.getInput())) {
      return outside(
          Rex.choice(List.of(having.getCondition(), value, none)),
          inner,
          attach(inner.with(having.getInput())));
    }
    List<Integer> used = Rex.columnsUsed(value).asList();
    List<Measure> measures =
        new ArrayList<>(
            used.stream().map(column -> Measure.of("any_value", rows, column)).toList());
    measures.add(Measure.of("count", rows));
    List<RexNode> row = attach(inner.with(Rel.aggregate(rows, 0, measures)));
    RexNode count = row.get(used.size());
    RexNode found = outside(Rex.renumber(value, used::indexOf), inner, row);
    return binder.typing.call(
        "single_value",
        List.of(
            count,
            value instanceof RexInputRef
                ? found
                : Rex.choice(List.of(Rex.equal(count, Rex.bigint(1)), found, none))));
  }

  private RexNode array(BoundRelation relation, CorrelationId correlation) {
    Measure plain = Measure.of("array_agg", relation.rel(), 0);
    Measure ordered = new Measure(plain.call(), plain.columns(), false, null, relation.order());
    RexNode array =
        attach(new Inner(Rel.aggregate(relation.rel(), 0, List.of(ordered)), correlation)).get(0);
    return Rex.coalesce(List.of(array, Rex.constant(CalciteTypes.of(array), "{}")));
  }

  /**
   * An expression of the sub-query as one of the level, given where the sub-query's columns are.
   */
  private static RexNode outside(RexNode expression, Inner inner, List<RexNode> columns) {
    return Correlations.fromJoin(Rex.substitute(expression, columns::get), inner.correlation, 0);
  }

  /** Rows that are read twice must be the same both times, and must not double at each level. */
  private Inner stable(Inner inner) {
    return !ExpressionSafety.isRepeatable(inner.rows)
            || SharedOperand.isTooLargeToRepeat(inner.rows)
        ? inner.with(binder.shared.share("subquery", inner.rows))
        : inner;
  }

  private Inner bind(Query query) {
    CorrelationId correlation = binder.cluster.createCorrel();
    return new Inner(
        new QueryBinder(binder)
            .query(query, level.environment().inside(level, correlation))
            .visible(),
        correlation);
  }

  /** Adds the sub-query's columns to the level's, and gives them. */
  private List<RexNode> attach(Inner inner) {
    int before = Rel.width(level.rows());
    join(inner, JoinRelType.INNER);
    return Rex.columns(level.rows()).subList(before, Rel.width(level.rows()));
  }

  private void join(Inner inner, JoinRelType type) {
    level.extend(Rel.lateral(level.rows(), inner.rows, inner.correlation, type));
  }

  private void keep(RexNode condition) {
    level.extend(Rel.filter(level.rows(), List.of(condition)));
  }

  private static boolean isMembership(Quantified quantified) {
    return quantified.operator().equals(quantified.all() ? "<>" : "=");
  }

  private static boolean isOneRow(RelNode rows) {
    return (rows instanceof Aggregate aggregate && aggregate.getGroupCount() == 0)
        || (rows instanceof Leaf.Rows && Rel.width(rows) == 0);
  }

  private static RexNode isPositive(RexNode count) {
    return Rex.test(SqlStdOperatorTable.GREATER_THAN, count, Rex.bigint(0));
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    return ExpressionBinder.isOperation(condition, "and")
        ? condition.children().stream().flatMap(SubqueryBinder::conjuncts)
        : Stream.of(condition);
  }
}
