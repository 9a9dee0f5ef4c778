package io.accio.store.table;

import io.accio.algebra.Leaf;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Expression;
import io.accio.parse.From;
import io.accio.parse.Name;
import io.accio.parse.OwnName;
import io.accio.parse.Query;
import io.accio.parse.QueryText;
import io.accio.parse.Statement;
import io.accio.parse.Statement.Select;
import io.accio.parse.TypeName;
import io.accio.store.NamedColumn;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.OpaqueTypes;
import io.accio.types.SqlType;
import io.accio.types.Zone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/**
 * Turns INSERT, UPDATE and DELETE into queries, so that their expressions mean what they do in any
 * other. Each gives the table's columns for a row that comes, then the number of a row that goes.
 * For ON CONFLICT DO NOTHING, that last value is the row's place among the new ones.
 */
public record WriteQueries(UserTable table, QueryText text, Zone zone) {
  /**
   * What the queries call the table that is changed. Nothing that a user types can clash with it.
   */
  public static final String TARGET = "\0target";

  private static final TypeName TEXT =
      new TypeName(SqlType.TEXT, "text", TypeName.ALL_SECOND_DIGITS);

  /**
   * The query for a statement.
   *
   * @param width tells how many columns a query gives
   */
  public Select of(Statement.Write write, ToIntFunction<Select> width) {
    Query query;
    if (write instanceof Statement.Insert insert) {
      Statement.OnConflict conflict = insert.onConflict();
      if (conflict != null) {
        checkKey(conflict);
      }
      query =
          conflict != null && conflict.updates()
              ? upsert(insert(insert, false, width), conflict)
              : insert(insert, conflict != null, width);
    } else if (write instanceof Statement.Update update) {
      query = update(update);
    } else {
      Statement.Delete delete = (Statement.Delete) write;
      query = overTarget(List.of(), delete.alias(), delete.where());
    }
    return new Select(text, query, write.parameterCount());
  }

  /** The query for the rows of CREATE TABLE AS, which gives none for WITH NO DATA. */
  public Select filling(Select select, boolean withData) {
    OwnName name = new OwnName(List.of(new Name(table.name(), true, 0)));
    Statement.Insert insert =
        new Statement.Insert(
            name,
            List.of(),
            new Query(
                List.of(),
                false,
                new Query.Nested(select.query()),
                List.of(),
                withData ? null : new Expression.Literal(SqlType.INTEGER, "0", 0),
                null,
                false),
            null,
            text,
            select.parameterCount());
    return of(insert, query -> table.columns().size());
  }

  /** A query for a row of all the defaults, which shows whether they can be computed. */
  public Select defaults() {
    return new Select(text, Query.select(columns(this::defaultOf), List.of(), null), 0);
  }

  /**
   * One INSERT that does what several runs of this one would, given all their parameters in a row.
   * Empty unless it inserts nothing but parameters and constants.
   */
  public static Optional<Statement.Insert> repeated(Statement.Insert insert, int times) {
    // One statement could not tell each run's count of rows, nor update a row twice.
    if (insert.onConflict() != null
        || !(insert.rows().isPlain() && insert.rows().body() instanceof Query.Values values)
        || !values.rows().stream()
            .flatMap(List::stream)
            .allMatch(
                cell ->
                    cell instanceof Expression.Parameter || cell instanceof Expression.Literal)) {
      return Optional.empty();
    }
    List<List<Expression>> rows = new ArrayList<>();
    for (int time = 0; time < times; time++) {
      int shift = time * insert.parameterCount();
      values
          .rows()
          .forEach(row -> rows.add(row.stream().map(cell -> shifted(cell, shift)).toList()));
    }
    return Optional.of(
        new Statement.Insert(
            insert.table(),
            insert.columns(),
            Query.of(new Query.Values(rows, values.at())),
            null,
            insert.text(),
            times * insert.parameterCount()));
  }

  private static Expression shifted(Expression cell, int shift) {
    return cell instanceof Expression.Parameter parameter
        ? new Expression.Parameter(parameter.index() + shift, parameter.at())
        : cell;
  }

  /**
   * @param numbered whether a last column has each row's place
   */
  private Query insert(Statement.Insert insert, boolean numbered, ToIntFunction<Select> widthOf) {
    Query rows = insert.rows();
    Query.Values values = rows.isPlain() && rows.body() instanceof Query.Values own ? own : null;
    int width =
        values == null
            ? widthOf.applyAsInt(new Select(text, rows, insert.parameterCount()))
            : values.rows().stream().mapToInt(List::size).max().orElseThrow();
    List<Integer> targets = targets(insert, width);
    if (values != null) {
      // A column of VALUES has one type, which must be the table's and not what its cells share.
      List<List<Expression>> cells = new ArrayList<>();
      for (List<Expression> row : values.rows()) {
        List<Expression> typed =
            new ArrayList<>(first(row.size(), i -> assigned(row.get(i), targets.get(i))));
        if (numbered) {
          typed.add(
              new Expression.Literal(SqlType.INTEGER, Integer.toString(cells.size()), values.at()));
        }
        cells.add(typed);
      }
      rows = Query.of(new Query.Values(cells, values.at()));
    }
    int at = insert.table().at();
    List<Name> names =
        Leaf.Named.numbered(numbered && values != null ? width + 1 : width).stream()
            .map(name -> new Name(name, true, at))
            .toList();
    IntFunction<Expression> given = i -> new Expression.ColumnName(List.of(names.get(i)), at);
    List<Expression> items =
        new ArrayList<>(
            columns(
                column -> {
                  int i = targets.indexOf(column);
                  return i < 0
                      ? defaultOf(column)
                      : values == null ? assigned(given.apply(i), column) : given.apply(i);
                }));
    if (numbered) {
      items.add(values == null ? rowNumber(at) : given.apply(width));
    }
    return Query.select(
        items,
        List.of(new From.Aliased(new From.Derived(rows, false), new Name("new", true, at), names)),
        null);
  }

  private static Expression rowNumber(int at) {
    return new Expression.FunctionCall(
        "row_number",
        List.of(),
        false,
        List.of(),
        false,
        null,
        new Query.WindowSpec(null, List.of(), List.of(), null),
        at);
  }

  /**
   * Joins the new rows to the table. One that finds a row with its key becomes an update of that.
   */
  private Query upsert(Query proposed, Statement.OnConflict conflict) {
    int at = conflict.at();
    Name alias = conflict.alias();
    Name excluded = new Name("excluded", false, at);
    List<Name> names =
        table.columns().stream().map(column -> new Name(column.name(), true, at)).toList();
    Query typed =
        Query.select(
            columns(i -> asDeclared(column(excluded, names.get(i).text()), i)),
            List.of(new From.Aliased(new From.Derived(proposed, false), excluded, names)),
            null);
    Expression sameKey =
        table.primaryKey().stream()
            .map(name -> operation("=", column(excluded, name), column(alias, name)))
            .reduce((left, right) -> operation("and", left, right))
            .orElseThrow();
    From joined =
        new From.Joined(
            new From.Aliased(new From.Derived(typed, false), excluded, names),
            target(alias),
            JoinRelType.LEFT,
            sameKey,
            List.of(),
            false,
            at);

    // A row that breaks a rule goes on as it is, and so fails the statement even if it conflicts.
    Expression isNew =
        IntStream.range(0, names.size())
            .boxed()
            .flatMap(i -> violations(column(excluded, names.get(i).text()), i).stream())
            .reduce(
                operation("is null", column(alias, UserTable.ROW)),
                (left, right) -> operation("or", left, right));
    Map<Integer, Expression> values = assignments(conflict.assignments());
    List<Expression> items =
        new ArrayList<>(
            columns(
                i ->
                    new Expression.Case(
                        null,
                        List.of(
                            isNew,
                            assigned(column(excluded, names.get(i).text()), i),
                            values.getOrDefault(
                                i, assigned(column(alias, names.get(i).text()), i))),
                        at)));
    items.add(column(alias, UserTable.ROW));
    Expression where = conflict.where();
    // Unlike OR, a CASE keeps the condition from failing on a row that has no conflict.
    return Query.select(
        items,
        List.of(joined),
        where == null ? null : new Expression.Case(null, List.of(isNew, isNew, where), at));
  }

  /** The tests for a value that its column cannot take. */
  private List<Expression> violations(Expression value, int column) {
    SqlType type = table.columns().get(column).type();
    Expression asText = new Expression.Cast(value, TEXT, value.at());
    List<Expression> tests = new ArrayList<>();
    if (!table.isNullable(column)) {
      tests.add(operation("is null", value));
    }
    if (type.kind().isString() && type.precision() > 0) {
      tests.add(
          operation(
              ">",
              operation("length", operation("rtrim", asText)),
              new Expression.Literal(
                  SqlType.INTEGER, Integer.toString(type.precision()), value.at())));
    }
    return tests;
  }

  /** The primary key is the only constraint that a row can conflict on. */
  private void checkKey(Statement.OnConflict conflict) {
    Name constraint = conflict.constraint();
    if (constraint != null
        && (table.primaryKey().isEmpty() || !constraint.isAmong(table.keyNames()))) {
      throw text.error(
          ErrorCode.UNKNOWN_OBJECT,
          constraint.at(),
          table.label() + " has no constraint " + constraint + ".");
    }
    Set<String> named = new HashSet<>();
    conflict
        .key()
        .forEach(
            column ->
                named.add(
                    table
                        .columns()
                        .get(text.at(column.at(), () -> table.position(column)))
                        .name()));
    if (!named.isEmpty() && !named.equals(Set.copyOf(table.primaryKey()))) {
      throw text.error(
          ErrorCode.INVALID_COLUMN_REFERENCE,
          conflict.at(),
          "The columns of ON CONFLICT must be the primary key of " + table.label() + ".");
    }
  }

  /** Gives a value back the type that {@link #assigned} has turned into text. */
  private Expression asDeclared(Expression value, int column) {
    SqlType type = table.columns().get(column).type();
    return type.isFreeNumeric() || type.kind() == Kind.CHAR
        ? new Expression.Cast(
            value,
            new TypeName(Coercion.withoutModifiers(type), "?column?", TypeName.ALL_SECOND_DIGITS),
            value.at())
        : value;
  }

  private static Expression operation(String name, Expression... operands) {
    return new Expression.Operation(name, List.of(operands), operands[0].at());
  }

  /** The table's columns that an INSERT of so many fills. */
  private List<Integer> targets(Statement.Insert insert, int width) {
    List<Integer> targets =
        insert.columns().isEmpty()
            ? IntStream.range(0, Math.min(width, table.columns().size())).boxed().toList()
            : positions(insert.columns());
    if (targets.size() != width) {
      throw text.error(
          ErrorCode.SYNTAX,
          insert.table().at(),
          "The INSERT has %s values a row for %s columns.".formatted(width, targets.size()));
    }
    return targets;
  }

  /** The new value of each column that is set, by its position. */
  private Map<Integer, Expression> assignments(List<Statement.Assignment> assignments) {
    List<Integer> targets =
        positions(assignments.stream().map(Statement.Assignment::column).toList());
    Map<Integer, Expression> values = new HashMap<>();
    for (int i = 0; i < targets.size(); i++) {
      values.put(targets.get(i), assigned(assignments.get(i).value(), targets.get(i)));
    }
    return values;
  }

  private Query update(Statement.Update update) {
    Map<Integer, Expression> values = assignments(update.assignments());
    List<Expression> row = columns(i -> values.getOrDefault(i, unchanged(update.alias(), i)));
    return overTarget(row, update.alias(), update.where());
  }

  private Query overTarget(List<Expression> row, Name alias, @Nullable Expression where) {
    List<Expression> items = new ArrayList<>(row);
    items.add(column(alias, UserTable.ROW));
    return Query.select(items, List.of(target(alias)), where);
  }

  private static From target(Name alias) {
    return new From.Aliased(
        new From.TableName(List.of(new Name(TARGET, true, alias.at()))), alias, List.of());
  }

  private List<Integer> positions(List<Name> columns) {
    List<Integer> positions = new ArrayList<>();
    for (Name column : columns) {
      int position = text.at(column.at(), () -> table.position(column));
      if (positions.contains(position)) {
        throw text.error(ErrorCode.SYNTAX, column.at(), "The column " + column + " is set twice.");
      }
      positions.add(position);
    }
    return positions;
  }

  /** Such a value is stored as its source's text, which readers take to be in UTC. */
  private void requireSameInAnyZone(NamedColumn column) {
    if (!zone.isUtc() && column.type().contains(OpaqueTypes::mayHoldInstants)) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "Storing the type %s is not supported in the time zone %s, as its text may depend on that."
                  .formatted(column.type(), zone))
          .withHint("SET TIME ZONE 'UTC' first.");
    }
  }

  private Expression defaultOf(int column) {
    return assigned(table.defaultValue(column, zone), column);
  }

  /**
   * A value in a column's type. A cast would cut a long string short, so strings are fitted later.
   */
  private Expression assigned(Expression value, int column) {
    requireSameInAnyZone(table.columns().get(column));
    TypeName type = table.column(column).type();
    if (type.type().kind().isString() && type.type().precision() > 0) {
      return new Expression.Cast(value, TEXT, value.at());
    }
    return asStored(new Expression.Cast(value, type, value.at()), column);
  }

  private Expression unchanged(Name alias, int column) {
    return asStored(column(alias, table.columns().get(column).name()), column);
  }

  /** A free numeric is stored as its text, but would come in the answer's batches as a decimal. */
  private Expression asStored(Expression value, int column) {
    return table.column(column).type().type().isFreeNumeric()
        ? new Expression.Cast(value, TEXT, value.at())
        : value;
  }

  private List<Expression> columns(IntFunction<Expression> value) {
    return first(table.columns().size(), value);
  }

  private static List<Expression> first(int count, IntFunction<Expression> value) {
    return IntStream.range(0, count).mapToObj(value).toList();
  }

  private static Expression column(Name alias, String name) {
    return new Expression.ColumnName(List.of(alias, new Name(name, true, alias.at())), alias.at());
  }
}
