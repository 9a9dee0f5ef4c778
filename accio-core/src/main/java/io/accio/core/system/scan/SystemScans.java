package io.accio.core.system.scan;

import com.google.common.collect.Lists;
import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Leaf;
import io.accio.algebra.Measure;
import io.accio.algebra.Operator;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Window;
import io.accio.core.bind.BoundQuery;
import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.function.library.CatalogFunctions;
import io.accio.function.resolve.Folding;
import io.accio.types.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Puts rows in the place of a query's system tables, by semi-join reduction. The scan that costs
 * least is computed first, and the values that it is left with narrow the scans that are joined to
 * it. So a query that names one table, in whichever of its scans, has only that one described.
 *
 * <p>The query keeps all its conditions. Only rows that cannot change its answer are left out.
 */
public final class SystemScans {
  private final Function<List<String>, Optional<TableRows<?>>> tables;

  /** In the order in which a walk through the query meets them. */
  private final List<SystemScan<?>> scans = new ArrayList<>();

  private final Map<CorrelationId, List<Lineage>> enclosing = new HashMap<>();
  private final Map<String, List<Lineage>> shared = new HashMap<>();

  private final Map<OuterEquality, Lineage> outerEqualities = new HashMap<>();

  /** A filter or an inner join that compares something with a column of an enclosing row. */
  private record OuterEquality(RelNode filter, CorrelationId correlation, int column) {}

  private SystemScans(Function<List<String>, Optional<TableRows<?>>> tables) {
    this.tables = tables;
  }

  /**
   * Gives the query with those rows in it.
   *
   * @param simplified a query whose filters have been pushed down and whose columns have been
   *     pruned
   * @param tables gives the rows for a name, if it is a system table's
   */
  public static BoundQuery compute(
      BoundQuery simplified, Function<List<String>, Optional<TableRows<?>>> tables) {
    SystemScans all = new SystemScans(tables);
    simplified
        .shared()
        .forEach((name, query) -> all.shared.put(name, irreducible(all.follow(query))));
    all.follow(simplified.root());
    all.computeInOrder();
    ListIterator<SystemScan<?>> next = all.scans.listIterator();
    return simplified.map(query -> all.replace(query, next));
  }

  private void computeInOrder() {
    Deque<SystemScan<?>> done = new ArrayDeque<>();
    List<SystemScan<?>> waiting = new ArrayList<>(scans);
    while (!waiting.isEmpty()) {
      List<Long> costs = waiting.stream().map(SystemScan::cost).toList();
      SystemScan<?> cheapest = waiting.remove(costs.indexOf(Collections.min(costs)));
      cheapest.compute();
      done.push(cheapest);
    }
    // The later scans can now narrow the earlier ones.
    done.forEach(SystemScan::compute);
  }

  private RelNode replace(RelNode relation, ListIterator<SystemScan<?>> next) {
    if (rowsOf(relation).isEmpty()) {
      return Rel.mapInputs(relation, input -> replace(input, next));
    }
    return next.next().toRelation("system table " + next.nextIndex());
  }

  private Optional<TableRows<?>> rowsOf(RelNode relation) {
    return relation instanceof Leaf.Local local
        ? tables.apply(local.table().name())
        : Optional.empty();
  }

  private List<Lineage> follow(RelNode relation) {
    return follow(relation, ImmutableBitSet.range(Rel.width(relation)));
  }

  /**
   * Notes the scans and conditions of a relation, and gives the lineage of its columns.
   *
   * @param used at least those of its columns that are read
   */
  private List<Lineage> follow(RelNode relation, ImmutableBitSet used) {
    if (relation instanceof Leaf leaf) {
      return leaf(leaf, used);
    } else if (relation instanceof Project project) {
      List<Lineage> input = follow(project.getInput(), Rex.columnsUsed(project.getProjects()));
      return project.getProjects().stream().map(value -> lineage(value, input)).toList();
    } else if (relation instanceof Filter filter) {
      List<Lineage> input =
          follow(filter.getInput(), used.union(Rex.columnsUsed(filter.getCondition())));
      require(filter.getCondition(), input, column -> true);
      noteOuterEqualities(filter, filter.getCondition(), input);
      return input;
    } else if (relation instanceof Join join) {
      return join(join);
    } else if (relation instanceof Correlate correlate) {
      return correlate(correlate);
    }
    List<List<Lineage>> inputs = relation.getInputs().stream().map(this::follow).toList();
    return IntStream.range(0, Rel.width(relation))
        .mapToObj(column -> passedOn(relation, column, inputs))
        .toList();
  }

  private List<Lineage> leaf(Leaf leaf, ImmutableBitSet used) {
    Optional<TableRows<?>> rows = rowsOf(leaf);
    IntStream columns = IntStream.range(0, Rel.width(leaf));
    if (rows.isPresent()) {
      SystemScan<?> scan = new SystemScan<>((Leaf.Local) leaf, rows.get());
      scans.add(scan);
      used.forEach(scan::use);
      return columns.mapToObj(column -> Lineage.of(scan, column)).toList();
    } else if (leaf instanceof Leaf.Rows constants) {
      return columns
          .mapToObj(
              column ->
                  Lineage.union(
                      constants.rows().stream()
                          .map(row -> lineage(row.get(column), List.of()))
                          .toList()))
          .toList();
    }
    if (leaf instanceof Leaf.Series series
        && !series.numbered()
        && Rex.isCall(series.call(), "pg_partition_ancestors")) {
      // The catalog shows no partitions.
      return List.of(Lineage.constant(null));
    }
    List<Lineage> unknown = Collections.nCopies(Rel.width(leaf), Lineage.UNKNOWN);
    return leaf instanceof Leaf.Named named ? shared.getOrDefault(named.name(), unknown) : unknown;
  }

  /** An outer or anti join keeps the rows of one side, whatever its condition says of them. */
  private List<Lineage> join(Join join) {
    List<Lineage> left = follow(join.getLeft());
    List<Lineage> both = concat(left, follow(join.getRight()));
    JoinRelType type = join.getJoinType();
    if (type == JoinRelType.INNER) {
      noteOuterEqualities(join, join.getCondition(), both);
    }
    boolean keepsLeft = type.generatesNullsOnRight() || type == JoinRelType.ANTI;
    require(
        join.getCondition(),
        both,
        column -> column < left.size() ? !keepsLeft : !type.generatesNullsOnLeft());
    return type.projectsRight() ? both : left;
  }

  private List<Lineage> correlate(Correlate correlate) {
    List<Lineage> left = follow(correlate.getLeft());
    enclosing.put(correlate.getCorrelationId(), irreducible(left));
    List<Lineage> right = follow(correlate.getRight());
    JoinRelType type = correlate.getJoinType();
    if (type == JoinRelType.SEMI || type == JoinRelType.INNER) {
      for (int column : correlate.getRequiredColumns()) {
        left.get(column)
            .limitTo(needed(correlate.getRight(), correlate.getCorrelationId(), column));
      }
    }
    return type.projectsRight() ? concat(left, right) : left;
  }

  /**
   * The values of which a column of the enclosing row must have one, for a sub-query to give a row.
   */
  private Lineage needed(RelNode query, CorrelationId correlation, int column) {
    if (query instanceof Union) {
      return Lineage.union(
          query.getInputs().stream().map(branch -> needed(branch, correlation, column)).toList());
    }
    Lineage equal = outerEqualities.get(new OuterEquality(query, correlation, column));
    if (equal != null) {
      return equal;
    }
    boolean needsEveryInput =
        query instanceof Project
            || query instanceof Filter
            || query instanceof Sort
            || (query instanceof Join join && join.getJoinType() == JoinRelType.INNER);
    return query.getInputs().stream()
        .filter(input -> needsEveryInput)
        .map(input -> needed(input, correlation, column))
        .filter(values -> values.origins() != null)
        .findFirst()
        .orElse(Lineage.UNKNOWN);
  }

  /** One operator may be in several places of a query, and read other rows in each. */
  private void noteOuterEqualities(RelNode filter, RexNode condition, List<Lineage> input) {
    for (List<RexNode> sides : equalities(condition)) {
      Operator.of(ColumnConditions.withoutCasts(sides.get(0)), Operator.Outer.class)
          .ifPresent(
              outer ->
                  outerEqualities.merge(
                      new OuterEquality(filter, outer.correlation(), outer.column()),
                      lineage(sides.get(1), input),
                      (one, other) -> Lineage.union(List.of(one, other))));
    }
  }

  private static Lineage passedOn(RelNode operator, int column, List<List<Lineage>> inputs) {
    List<Lineage> input = inputs.get(0);
    if (operator instanceof Union) {
      return Lineage.union(inputs.stream().map(branch -> branch.get(column)).toList());
    } else if (operator instanceof Sort sort) {
      return sort.fetch == null && sort.offset == null
          ? input.get(column)
          : input.get(column).irreducible();
    } else if (operator instanceof Window && column < input.size()) {
      return input.get(column).irreducible();
    } else if (!(operator instanceof Aggregate aggregate)) {
      return Lineage.UNKNOWN;
    } else if (column < aggregate.getGroupCount()) {
      Lineage key = input.get(aggregate.getGroupSet().nth(column));
      return aggregate.getGroupType() == Aggregate.Group.SIMPLE ? key : key.irreducible();
    } else {
      Measure measure = Measure.of(aggregate).get(column - aggregate.getGroupCount());
      return Set.of("any_value", "min", "max").contains(measure.name())
          ? input.get(measure.columns().get(0)).irreducible()
          : Lineage.UNKNOWN;
    }
  }

  private Lineage lineage(RexNode expression, List<Lineage> input) {
    RexNode value = ColumnConditions.withoutCasts(expression);
    List<RexNode> operands = Rex.operands(value);
    if (value instanceof RexInputRef column) {
      return input.get(column.getIndex());
    } else if (Operator.of(value, Operator.Constant.class).isPresent()) {
      return Lineage.constant(Rex.text(value));
    } else if (Rex.isCall(value, "single_value")) {
      return lineage(operands.get(1), input).irreducible();
    } else if (Rex.isCall(value, CatalogFunctions.CAST)) {
      return lineage(operands.get(0), input).ofConstants(text -> converted(value, text));
    } else if (Rex.isCall(value, Call.CAST)
        && CalciteTypes.of(value).kind() == Kind.OID
        && CalciteTypes.of(operands.get(0)).kind().isInteger()) {
      // A negative integer becomes an oid that is higher than any of ours.
      return lineage(operands.get(0), input).irreducible();
    }
    return Operator.of(value, Operator.Outer.class)
        .flatMap(
            outer ->
                Optional.ofNullable(enclosing.get(outer.correlation()))
                    .map(row -> row.get(outer.column())))
        .orElse(Lineage.UNKNOWN);
  }

  /**
   * @param discards whether a row that fails the condition counts for nothing, by its column
   */
  private void require(RexNode condition, List<Lineage> input, IntPredicate discards) {
    for (int column : Rex.columnsUsed(condition)) {
      List<Lineage.Origin> origins = input.get(column).reducible();
      if (discards.test(column) && !origins.isEmpty()) {
        Restriction restriction = ColumnConditions.on(column, condition);
        origins.forEach(origin -> origin.scan().restrict(origin.column(), restriction));
      }
    }
    for (List<RexNode> sides : equalities(condition)) {
      if (ColumnConditions.withoutCasts(sides.get(0)) instanceof RexInputRef column
          && discards.test(column.getIndex())) {
        input.get(column.getIndex()).limitTo(lineage(sides.get(1), input));
      }
    }
  }

  /** The two sides of each equality that must hold, in both orders. */
  private static List<List<RexNode>> equalities(RexNode condition) {
    return Rex.conjuncts(condition).stream()
        .filter(conjunct -> conjunct.isA(SqlKind.EQUALS))
        .map(Rex::operands)
        .filter(sides -> ColumnConditions.areEqualAsText(sides.get(0), sides.get(1)))
        .flatMap(sides -> Stream.of(sides, Lists.reverse(sides)))
        .toList();
  }

  /** The result of a cast between a name and an oid, for one value. Empty if it fails. */
  private static Optional<String> converted(RexNode cast, String text) {
    List<Argument> arguments =
        new ArrayList<>(Rex.operands(cast).stream().map(Rex::argument).toList());
    arguments.set(0, new Argument(arguments.get(0).type(), text));
    return Folding.fold(new Call(CatalogFunctions.CAST, arguments, CalciteTypes.of(cast)));
  }

  private static List<Lineage> irreducible(List<Lineage> columns) {
    return columns.stream().map(Lineage::irreducible).toList();
  }

  private static List<Lineage> concat(List<Lineage> left, List<Lineage> right) {
    return Stream.concat(left.stream(), right.stream()).toList();
  }
}
