package io.accio.core.place.aggregate;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Measure;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.function.Signature;
import io.accio.function.resolve.Functions;
import io.accio.types.Coercion;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** An aggregate's measures as partial ones, which can be computed on any shares of its rows. */
public final class PartialMeasures {
  private final Aggregate aggregate;
  private final List<Measure> whole;
  private final List<Integer> lateFilters;
  private final List<Measure> parts;
  private final List<Measure> partials;

  private PartialMeasures(Aggregate aggregate, List<Measure> whole, List<Integer> lateFilters) {
    this.aggregate = aggregate;
    this.whole = whole;
    this.lateFilters = lateFilters;
    this.parts = whole.stream().flatMap(measure -> parts(measure).stream()).distinct().toList();
    this.partials = parts.stream().map(this::early).distinct().toList();
  }

  /** Empty unless every measure can be put together exactly from parts. */
  static Optional<PartialMeasures> of(Aggregate aggregate) {
    return of(aggregate, Measure.of(aggregate), List.of());
  }

  /**
   * Likewise, for measures that are equivalent to the aggregate's.
   *
   * @param lateFilters the FILTER columns that are tested only when the parts are put together
   */
  static Optional<PartialMeasures> of(
      Aggregate aggregate, List<Measure> whole, List<Integer> lateFilters) {
    return whole.stream().allMatch(measure -> isGrouping(measure) || !parts(measure).isEmpty())
        ? Optional.of(new PartialMeasures(aggregate, whole, lateFilters))
        : Optional.empty();
  }

  /** Over the aggregate's own input, to be grouped by all its keys whatever its grouping sets. */
  List<Measure> partials() {
    return partials;
  }

  List<Integer> lateFilters() {
    return lateFilters;
  }

  /** The whole aggregate, from rows of its keys, then the partial values, then the late filters. */
  RelNode combine(RelNode input) {
    ImmutableBitSet keys = aggregate.getGroupSet();
    int keyCount = keys.cardinality();
    List<Measure> totals = new ArrayList<>();
    for (Measure part : parts) {
      int column = keyCount + partials.indexOf(early(part));
      Integer filter =
          isLate(part) ? keyCount + partials.size() + lateFilters.indexOf(part.filter()) : null;
      totals.add(total(part, CalciteTypes.of(input, column), column, filter));
    }
    List<Measure> groupings = whole.stream().filter(PartialMeasures::isGrouping).toList();
    groupings.forEach(grouping -> totals.add(grouping.renumber(keys::indexOf)));
    List<ImmutableBitSet> sets =
        aggregate.getGroupSets().stream()
            .map(set -> ImmutableBitSet.of(set.asList().stream().map(keys::indexOf).toList()))
            .toList();
    RelNode combined = Rel.aggregate(input, ImmutableBitSet.range(keyCount), sets, totals);
    List<RexNode> results = new ArrayList<>(Rex.columns(combined).subList(0, keyCount));
    for (Measure measure : whole) {
      results.add(
          isGrouping(measure)
              ? Rex.column(combined, keyCount + parts.size() + groupings.indexOf(measure))
              : finish(measure, part -> Rex.column(combined, keyCount + parts.indexOf(part))));
    }
    return Rel.project(combined, results);
  }

  private Measure early(Measure part) {
    return isLate(part)
        ? new Measure(part.call(), part.columns(), false, null, part.order())
        : part;
  }

  private boolean isLate(Measure part) {
    return part.filter() != null && lateFilters.contains(part.filter());
  }

  private static boolean isGrouping(Measure measure) {
    return measure.name().equals(Measure.GROUPING);
  }

  /** The measure that gathers a part's values from a column of this type. */
  public static Measure total(Measure part, SqlType type, int column, @Nullable Integer filter) {
    String name = part.name().equals("count") ? "sum" : part.name();
    return new Measure(
        call(name, List.of(Argument.of(type))), List.of(column), false, filter, List.of());
  }

  /** A measure's value, given the {@link #total} of each of its parts. */
  public static RexNode finish(Measure measure, Function<Measure, RexNode> totals) {
    Function<Measure, RexNode> total = part -> converted(totals.apply(part), part.call().result());
    return switch (measure.name()) {
      case "count" -> Rex.coalesce(List.of(total.apply(measure), Rex.bigint(0)));
      case "avg" ->
          quotient(total.apply(renamed(measure, "sum")), total.apply(renamed(measure, "count")));
      default -> total.apply(measure);
    };
  }

  /** The measures from which this one can be put together exactly; none if there are no such. */
  public static List<Measure> parts(Measure measure) {
    if (measure.distinct()) {
      return List.of();
    }
    // Floats and numerics of no fixed scale add up differently in another order.
    boolean exact =
        !measure.columns().isEmpty()
            && Coercion.commonFixed(List.of(measure.call().type(0))).isPresent();
    return switch (measure.name()) {
      case "count", "min", "max", "bool_and", "bool_or" -> List.of(measure);
      case "sum" -> exact ? List.of(measure) : List.of();
      case "avg" -> exact ? List.of(renamed(measure, "sum"), renamed(measure, "count")) : List.of();
      default -> List.of();
    };
  }

  private static Measure renamed(Measure measure, String name) {
    return new Measure(
        call(name, measure.call().arguments()),
        measure.columns(),
        false,
        measure.filter(),
        List.of());
  }

  private static Call call(String name, List<Argument> arguments) {
    return new Call(name, arguments, Functions.resolve(name, arguments).orElseThrow().result());
  }

  /** Where the count is 0 the sum is NULL, so this never divides by zero. */
  private static RexNode quotient(RexNode sum, RexNode count) {
    RexNode dividend = converted(sum, Coercion.castResult(CalciteTypes.of(sum), SqlType.NUMERIC));
    Signature divide =
        Functions.resolve("/", List.of(Rex.argument(dividend), Rex.argument(count))).orElseThrow();
    return Rex.call(
        divide,
        List.of(
            converted(dividend, divide.parameters().get(0)),
            converted(count, divide.parameters().get(1))));
  }

  private static RexNode converted(RexNode value, SqlType type) {
    return CalciteTypes.of(value).equals(type) ? value : Rex.cast(value, type);
  }
}
