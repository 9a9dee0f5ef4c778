package io.accio.core.bind;

import io.accio.algebra.Correlations;
import io.accio.algebra.Rex;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import io.accio.core.bind.Scope.Field;
import io.accio.parse.Expression;
import io.accio.parse.Name;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one query's expressions are being bound against. A sub-query or window adds columns
 * at the end of them, so the expressions already bound stay valid.
 */
final class QueryLevel {
  private final Environment environment;
  private final Scope scope;
  private final @Nullable Groups groups;
  private final IdentityHashMap<Expression, RexNode> computed = new IdentityHashMap<>();
  private RelNode rows;
  private boolean takesAggregates;

  /** How the rows of a grouped level come from those of the level beneath it. */
  record Groups(QueryLevel ungrouped, Map<RexNode, RexNode> values) {}

  QueryLevel(Environment environment, Scope scope, RelNode rows) {
    this(environment, scope, rows, null);
  }

  private QueryLevel(Environment environment, Scope scope, RelNode rows, @Nullable Groups groups) {
    this.environment = environment;
    this.scope = scope;
    this.rows = rows;
    this.groups = groups;
  }

  /** The level above, where each key of {@code values} has become the column that it maps to. */
  QueryLevel grouped(RelNode aggregate, Map<RexNode, RexNode> values) {
    return new QueryLevel(environment, scope, aggregate, new Groups(this, values));
  }

  Environment environment() {
    return environment;
  }

  Scope scope() {
    return scope;
  }

  RelNode rows() {
    return rows;
  }

  /** Replaces the rows by some that start with the same columns. */
  void extend(RelNode wider) {
    rows = wider;
  }

  /** Says that FROM and WHERE are bound, and the clauses to come may aggregate these rows. */
  void allowAggregates() {
    takesAggregates = true;
  }

  boolean takesAggregates() {
    return takesAggregates;
  }

  Optional<QueryLevel> ungrouped() {
    return Optional.ofNullable(groups).map(Groups::ungrouped);
  }

  /** Says that a column now holds the value of this very piece of the query. */
  void provide(Expression expression, RexNode column) {
    computed.put(expression, column);
  }

  Optional<RexNode> provided(Expression expression) {
    return Optional.ofNullable(computed.get(expression));
  }

  /**
   * The column with this name, of this level or else of the nearest enclosing one. If no column has
   * it, it may be a table's, whose value {@code wholeRow} gives.
   */
  RexNode resolve(List<Name> parts, Function<Scope.Range, RexNode> wholeRow) {
    return nearest(level -> level.own(parts))
        .or(() -> parts.size() == 1 ? table(parts, wholeRow) : Optional.empty())
        .orElseThrow(
            () ->
                parts.size() > 1
                    ? unknownTable(parts.subList(0, parts.size() - 1))
                    : unknownColumn(parts.get(0), "", scope.fields()));
  }

  /** A value that is made of the columns of the nearest table with this name. */
  Optional<RexNode> table(List<Name> qualifier, Function<Scope.Range, RexNode> value) {
    return nearest(level -> level.scope.range(qualifier).map(value).map(level::regroup));
  }

  private Optional<RexNode> nearest(Function<QueryLevel, Optional<RexNode>> search) {
    Optional<RexNode> own = search.apply(this);
    if (own.isPresent()) {
      return own;
    }
    for (Environment.Row row : environment.rows()) {
      Optional<RexNode> outer = row.lateralOnly() ? Optional.empty() : search.apply(row.level());
      if (outer.isPresent()) {
        return Optional.of(Correlations.fromInside(outer.get(), row.correlation()));
      }
    }
    return Optional.empty();
  }

  /** An expression over the ungrouped rows as one over this level's. */
  RexNode regroup(RexNode expression) {
    if (groups == null) {
      return expression;
    }
    Map<RexNode, RexNode> values = groups.values;
    return Rex.replace(
        expression,
        part -> {
          RexNode value = Rex.isConstant(part) ? null : values.get(part);
          if (value == null && part instanceof RexInputRef) {
            throw new AccioException(
                ErrorCode.GROUPING,
                "The column "
                    + nameOf(part)
                    + " must be in GROUP BY or inside an aggregate function.");
          }
          return Optional.ofNullable(value);
        });
  }

  AccioException unknownTable(List<Name> qualifier) {
    String name = qualifier.stream().map(Name::toString).collect(Collectors.joining("."));
    List<String> tables = scope.ranges().stream().map(Scope.Range::name).toList();
    String suggestion = Suggestions.didYouMean(name, tables);
    return new AccioException(
            ErrorCode.UNKNOWN_TABLE, "There is no table " + name + " in this FROM clause.")
        .withHint(
            suggestion.isEmpty() && !tables.isEmpty()
                ? " It has: " + String.join(", ", tables) + "."
                : suggestion);
  }

  private Optional<RexNode> own(List<Name> parts) {
    Name name = parts.get(parts.size() - 1);
    List<Name> qualifier = parts.subList(0, parts.size() - 1);
    Optional<List<Field>> fields = scope.fields(qualifier);
    Optional<Field> field =
        fields
            .flatMap(candidates -> Scope.find(candidates, name))
            .or(() -> Scope.find(scope.hidden(qualifier), name));
    if (parts.size() > 1 && fields.isPresent() && field.isEmpty()) {
      throw unknownColumn(name, " in " + parts.get(parts.size() - 2), fields.get());
    }
    return field.map(found -> regroup(found.value()));
  }

  private String nameOf(RexNode column) {
    return scope.ranges().stream()
        .flatMap(
            range ->
                range.fields().stream()
                    .filter(field -> field.value().equals(column))
                    .map(field -> range.name() + "." + field.name()))
        .findFirst()
        .orElse("here");
  }

  private static AccioException unknownColumn(Name name, String place, List<Field> fields) {
    String suggestion = name.didYouMean(fields.stream().map(Field::name).toList());
    if (name.quoted() && place.isEmpty()) {
      suggestion += " Strings take 'single quotes'.";
    } else if (suggestion.isEmpty() && !fields.isEmpty()) {
      suggestion =
          " The columns are: "
              + fields.stream().limit(20).map(Field::name).collect(Collectors.joining(", "))
              + (fields.size() > 20 ? ", …" : ".");
    }
    return new AccioException(ErrorCode.UNKNOWN_COLUMN, "There is no column " + name + place + ".")
        .withHint(suggestion);
  }
}
