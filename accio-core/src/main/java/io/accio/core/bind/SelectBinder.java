package io.accio.core.bind;

import com.google.common.collect.Sets;
import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.SortKey;
import io.accio.config.ErrorCode;
import io.accio.parse.Expression;
import io.accio.parse.Expression.ColumnName;
import io.accio.parse.Expression.FunctionCall;
import io.accio.parse.Query;
import io.accio.types.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT and its ORDER BY, clause by clause in the order in which they take effect. */
final class SelectBinder {
  private final Binder binder;
  private final Query.Select select;
  private final List<Query.Order> orderBy;
  private final SelectList list;

  /** The aggregates of this query that stand inside its sub-queries. */
  private final List<FunctionCall> fromSubqueries = new ArrayList<>();

  private QueryLevel level;
  private List<SortKey> arrival;

  SelectBinder(
      Binder binder, Query.Select select, List<Query.Order> orderBy, Environment environment) {
    this.binder = binder;
    this.select = select;
    this.orderBy = orderBy;
    FromBinder.Input from = new FromBinder(binder).list(select.from(), environment);
    this.level = new QueryLevel(environment, from.scope(), from.rows());
    this.arrival = from.order();
    this.list = new SelectList(binder, level, select.items());
  }

  BoundRelation bind() {
    filter(select.where());
    QueryLevel filtered = level;
    filtered.allowAggregates();
    RelNode rows = filtered.rows();
    List<SortKey> order = arrival;
    while (true) {
      try {
        return bindResults();
      } catch (OuterAggregates.Discovered found) {
        if (!found.owner.equals(filtered)) {
          throw found;
        } else if (fromSubqueries.contains(found.call)) {
          throw binder.aggregates.misplaced(found.call);
        }
        fromSubqueries.add(found.call);
        filtered.extend(rows);
        level = filtered;
        arrival = order;
      }
    }
  }

  private BoundRelation bindResults() {
    List<Expression> results =
        new ArrayList<>(list.entries().stream().map(SelectList.Entry::expression).toList());
    results.addAll(select.distinctOn());
    orderBy.forEach(key -> results.add(key.expression()));
    group(results);
    filter(select.having());
    new WindowBinder(binder, level, select.windows())
        .bind(CallKinds.find(results, CallKinds::isWindow), arrival);
    List<FunctionCall> sets = CallKinds.find(results, CallKinds::returnsSet);
    boolean picked = !sets.isEmpty() && picksBeforeExpanding();
    if (picked) {
      pickFirstOfEach();
    }
    List<SortKey> expansion = new SetExpansion(binder, level).expand(sets);
    if (select.from().isEmpty()) {
      arrival = expansion;
    }
    return project(picked);
  }

  private void filter(@Nullable Expression condition) {
    if (condition != null) {
      new SubqueryBinder(binder, level).filter(condition);
    }
  }

  private void group(List<Expression> results) {
    List<Expression> users = new ArrayList<>(results);
    select.windows().values().forEach(window -> users.addAll(window.expressions()));
    if (select.having() != null) {
      users.add(select.having());
    }
    List<FunctionCall> aggregates = CallKinds.find(users, CallKinds::isAggregate);
    aggregates.removeIf(call -> !binder.aggregates.isOwn(call, level));
    aggregates.addAll(fromSubqueries);
    List<List<Expression>> sets = select.groupingSets();
    if (sets == null && select.having() == null && aggregates.isEmpty()) {
      return;
    }
    List<List<Expression>> keys =
        sets == null
            ? List.of(List.of())
            : sets.stream().map(set -> set.stream().map(this::groupKey).toList()).toList();
    level = new GroupBinder(binder, level).bind(keys, repeatedItems(keys), aggregates, arrival);
    arrival = List.of();
  }

  /** In GROUP BY, unlike ORDER BY, a column of the FROM clause goes before a result column. */
  private Expression groupKey(Expression key) {
    if (key instanceof ColumnName column
        && !column.parts().get(0).among(level.scope().fields(), Scope.Field::name).isEmpty()) {
      return key;
    }
    OptionalInt referent = list.referent(key, Integer::valueOf);
    return referent.isPresent() ? list.entries().get(referent.getAsInt()).expression() : key;
  }

  /** The items of the select list that repeat an earlier one, where grouping sets could tell. */
  private Set<Expression> repeatedItems(List<List<Expression>> sets) {
    if (sets.size() == 1) {
      return Set.of();
    }
    ExpressionBinder expressions = new ExpressionBinder(binder, level);
    Set<RexNode> seen = new HashSet<>();
    return list.entries().stream()
        .map(SelectList.Entry::expression)
        .filter(item -> CallKinds.isPlain(item) && !seen.add(expressions.bind(item)))
        .collect(Collectors.toCollection(Sets::newIdentityHashSet));
  }

  /** PostgreSQL calls functions that give rows after it sorts, unless it must sort by them. */
  private boolean picksBeforeExpanding() {
    List<Expression> keys =
        Stream.concat(select.distinctOn().stream(), orderBy.stream().map(Query.Order::expression))
            .toList();
    return !select.distinctOn().isEmpty()
        && !orderBy.isEmpty()
        && CallKinds.find(keys.stream().map(this::sorted).toList(), CallKinds::returnsSet)
            .isEmpty();
  }

  /** Applies DISTINCT ON to the level's own rows. */
  private void pickFirstOfEach() {
    ExpressionBinder expressions = new ExpressionBinder(binder, level);
    ColumnList keys = new ColumnList();
    Function<Expression, Integer> position = key -> keys.place(expressions.key(sorted(key)));
    List<SortKey> order = order(position);
    List<Integer> distinctOn = select.distinctOn().stream().map(position).distinct().toList();
    int width = Rel.width(level.rows());
    RelNode first =
        firstOfEach(
            Rel.append(level.rows(), keys.list()),
            distinctOn.stream().map(key -> key + width).toList(),
            SortKey.renumber(order, key -> key + width));
    level.extend(Rel.prefix(first, width));
  }

  /** What an item of ORDER BY or DISTINCT ON stands for. An ambiguous name is refused later. */
  private Expression sorted(Expression key) {
    OptionalInt referent = list.referent(key, column -> "");
    return referent.isPresent() ? list.entries().get(referent.getAsInt()).expression() : key;
  }

  private List<SortKey> order(Function<Expression, Integer> position) {
    return orderBy.stream()
        .map(
            key ->
                new SortKey(position.apply(key.expression()), key.descending(), key.nullsFirst()))
        .toList();
  }

  private BoundRelation project(boolean picked) {
    ExpressionBinder expressions = new ExpressionBinder(binder, level);
    List<RexNode> items =
        expressions.bind(list.entries().stream().map(SelectList.Entry::expression).toList());
    Map<Integer, RexNode> untyped = new HashMap<>();
    for (int i = 0; i < items.size(); i++) {
      if (CalciteTypes.of(items.get(i)).kind() == Kind.UNKNOWN) {
        untyped.put(i, items.get(i));
      }
    }
    ColumnList columns = new ColumnList(items.stream().map(binder.typing::settle).toList());
    Function<Expression, Integer> position =
        key -> {
          int column =
              list.referent(key, items::get).orElseGet(() -> columns.place(expressions.key(key)));
          binder.text.at(key.at(), () -> binder.typing.comparable(columns.list().get(column)));
          return column;
        };
    List<SortKey> order = order(position);
    List<Integer> distinctOn = select.distinctOn().stream().map(position).distinct().toList();
    boolean wholeRows = select.distinct() && distinctOn.isEmpty();
    if (order.isEmpty() && !wholeRows) {
      order = SortKey.renumber(arrival, column -> columns.place(Rex.column(level.rows(), column)));
    }
    RelNode rows = Rel.project(level.rows(), columns.list());
    if (wholeRows) {
      if (Rel.width(rows) > items.size()) {
        throw binder.error(
            ErrorCode.INVALID_COLUMN_REFERENCE,
            orderBy.get(0).expression().at(),
            "With SELECT DISTINCT, what ORDER BY sorts by must be in the select list.");
      }
      binder.text.at(select.at(), () -> items.stream().map(binder.typing::comparable).toList());
      rows = Rel.distinct(rows);
    } else if (select.distinct() && !picked) {
      rows = firstOfEach(rows, distinctOn, order);
    }
    return new BoundRelation(rows, list.names(), order, untyped);
  }

  private RelNode firstOfEach(RelNode rows, List<Integer> keys, List<SortKey> order) {
    if (!orderBy.isEmpty()
        && !order.stream()
            .map(SortKey::column)
            .distinct()
            .limit(keys.size())
            .allMatch(keys::contains)) {
      throw binder.error(
          ErrorCode.INVALID_COLUMN_REFERENCE,
          select.at(),
          "ORDER BY must start with the expressions of DISTINCT ON.");
    }
    BoundRelation sorted =
        binder.typing.collations.sorted(new BoundRelation(rows, list.names(), order, Map.of()));
    return RowNumbering.upTo(sorted.rel(), "row_number", keys, sorted.order(), 1);
  }
}
