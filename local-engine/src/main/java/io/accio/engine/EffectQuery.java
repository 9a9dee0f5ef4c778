package io.accio.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.Description;
import io.accio.core.PlanColumn;
import io.accio.executor.ResultStream;
import io.accio.function.EffectFunction;
import io.accio.parse.Expression;
import io.accio.parse.Expression.FunctionCall;
import io.accio.parse.Expression.Literal;
import io.accio.parse.Name;
import io.accio.parse.Query;
import io.accio.parse.Statement.Select;
import io.accio.parse.TypeName;
import io.accio.types.SqlType;
import io.accio.types.ZonedText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT with an {@link EffectFunction} among its columns. It first runs to its end with the
 * calls' arguments in their place. Only then are the calls made, once for each of its rows, so no
 * retry repeats one and a query that fails makes none.
 */
final class EffectQuery {
  private static final int MOST_ROWS = 10_000;

  /** Starts the name of a call's column while the query runs. No name in SQL has a NUL. */
  private static final String MARK = "\0";

  /**
   * A column that is a call.
   *
   * @param firstArgument where its arguments are among those that follow the user's columns
   */
  private record Call(EffectFunction function, String label, int firstArgument) {}

  private final List<Call> calls = new ArrayList<>();
  private final List<Query.Item> arguments = new ArrayList<>();
  private final List<Query.Item> written;
  private final Select withoutCalls;

  private EffectQuery(Select select, Query.Select body) {
    written = body.items();
    List<Query.Item> items = new ArrayList<>();
    for (Query.Item item : body.items()) {
      items.add(isEffect(item) ? takeOut(item, select) : item);
    }
    items.addAll(arguments);
    if (body.distinct()) {
      throw calls.get(0).function().misplaced();
    }
    Query whole = select.query();
    withoutCalls =
        new Select(
            select.text(),
            new Query(
                whole.with(),
                whole.recursive(),
                new Query.Select(
                    false,
                    List.of(),
                    items,
                    body.from(),
                    body.where(),
                    body.groupingSets(),
                    body.having(),
                    body.windows(),
                    body.at()),
                whole.order(),
                whole.limit(),
                whole.offset(),
                whole.withTies()),
            select.parameterCount(),
            select.maxRows());
  }

  /** Runs any query, which need not have such a call. */
  static QueryResult run(Select select, StatementContext context) {
    return of(select)
        .map(query -> query.run(context))
        .orElseGet(() -> context.queries().query(select, context.parameters()));
  }

  static Description describe(Select select, QueryRunner queries) {
    return of(select)
        .map(query -> query.describe(queries))
        .orElseGet(() -> queries.describe(select));
  }

  private static Optional<EffectQuery> of(Select select) {
    return select.query().body() instanceof Query.Select body
            && body.items().stream().anyMatch(EffectQuery::isEffect)
        ? Optional.of(new EffectQuery(select, body))
        : Optional.empty();
  }

  private Description describe(QueryRunner queries) {
    Description found = queries.describe(withoutCalls);
    return new Description(
        found.parameters(), queries.describe(answer(found.columns(), List.of())).columns());
  }

  private QueryResult run(StatementContext context) {
    List<PlanColumn> columns;
    List<List<@Nullable String>> rows;
    try (StreamedResult result = context.queries().query(withoutCalls, context.parameters())) {
      columns = result.columns();
      rows = rowsOf(result.stream().cursor(), columns.size());
    }
    requireNoSortByCall(columns);
    requireNoUseOfNewSettings(rows.size());
    int width = columns.size() - arguments.size();
    for (List<@Nullable String> row : rows) {
      for (int column = 0; column < width; column++) {
        Call call = callIn(columns.get(column));
        if (call != null) {
          int first = width + call.firstArgument();
          List<@Nullable String> values =
              row.subList(first, first + call.function().parameters().size());
          row.set(column, SessionFunctions.call(call.function(), values, context));
        }
      }
    }
    return context.queries().query(answer(columns, rows), List.of());
  }

  private static boolean isEffect(Query.Item item) {
    return item.expression() instanceof FunctionCall call
        && EffectFunction.named(call.name()).isPresent()
        && call.children().equals(call.arguments())
        && call.over() == null
        && !call.distinct();
  }

  private Query.Item takeOut(Query.Item item, Select select) {
    FunctionCall call = (FunctionCall) item.expression();
    EffectFunction function = EffectFunction.named(call.name()).orElseThrow();
    List<SqlType> types = function.parameters();
    if (call.arguments().size() != types.size()) {
      String wanted = types.stream().map(SqlType::toString).collect(joining(", "));
      throw select
          .text()
          .error(
              ErrorCode.UNKNOWN_FUNCTION,
              call.at(),
              "The only form is %s(%s).".formatted(function, wanted));
    }
    String label = item.alias() == null ? call.name() : item.alias().text();
    if (select.query().order().stream().anyMatch(key -> isName(key.expression(), label))) {
      throw function.misplaced();
    }
    Name mark = name(MARK + calls.size());
    calls.add(new Call(function, label, arguments.size()));
    for (int i = 0; i < types.size(); i++) {
      Expression value =
          new Expression.Cast(
              call.arguments().get(i), TypeName.ofParameter(types.get(i)), call.at());
      arguments.add(new Query.Item(value, name("?column?")));
    }
    return new Query.Item(new Literal(function.result(), null, call.at()), mark);
  }

  private static boolean isName(Expression expression, String label) {
    return expression instanceof Expression.ColumnName column
        && column.parts().stream().allMatch(part -> part.text().equals(label));
  }

  private @Nullable Call callIn(PlanColumn column) {
    return column.name().startsWith(MARK)
        ? calls.get(Integer.parseInt(column.name().substring(MARK.length())))
        : null;
  }

  private void requireNoSortByCall(List<PlanColumn> columns) {
    for (Query.Order key : withoutCalls.query().order()) {
      if (key.expression() instanceof Literal position && position.type().equals(SqlType.INTEGER)) {
        int column = Integer.parseInt(requireNonNull(position.text())) - 1;
        Call call = callIn(columns.get(column));
        if (call != null || column >= columns.size() - arguments.size()) {
          throw Objects.requireNonNullElse(call, calls.get(0)).function().misplaced();
        }
      }
    }
  }

  /** In PostgreSQL, whatever is computed after a set_config sees its value. Here it would not. */
  private void requireNoUseOfNewSettings(int rows) {
    int first =
        Iterables.indexOf(
            written,
            item ->
                item.expression() instanceof FunctionCall call
                    && call.name().equals(EffectFunction.SET_CONFIG.toString()));
    boolean mayUse =
        first >= 0
            && written.stream()
                .skip(rows > 1 ? 0 : first + 1)
                .flatMap(
                    item ->
                        isEffect(item)
                            ? item.expression().children().stream()
                            : Stream.of(item.expression()))
                .anyMatch(EffectQuery::mayReadSettings);
    if (mayUse) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "Calling another function after set_config in the same SELECT is not supported.")
          .withHint("Call set_config in a statement of its own.");
    }
  }

  private static boolean mayReadSettings(Expression expression) {
    return expression instanceof FunctionCall
        || expression instanceof Expression.Subquery
        || (expression instanceof Expression.Cast cast
            && ZonedText.decidesInput(cast.type().type()))
        || expression.children().stream().anyMatch(EffectQuery::mayReadSettings);
  }

  private List<List<@Nullable String>> rowsOf(ResultStream.Cursor cursor, int width) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    while (cursor.next()) {
      if (rows.size() == MOST_ROWS) {
        throw new AccioException(
            ErrorCode.TOO_LARGE,
            "One statement may call %s for at most %s rows."
                .formatted(calls.get(0).function(), MOST_ROWS));
      }
      rows.add(new ArrayList<>(IntStream.range(0, width).mapToObj(cursor::text).toList()));
    }
    return rows;
  }

  private Select answer(List<PlanColumn> columns, List<List<@Nullable String>> rows) {
    List<PlanColumn> shown = columns.subList(0, columns.size() - arguments.size());
    List<String> names = new ArrayList<>();
    for (PlanColumn column : shown) {
      Call call = callIn(column);
      names.add(call == null ? column.name() : call.label());
    }
    return TextRows.query(names, shown.stream().map(PlanColumn::type).toList(), rows);
  }

  private static Name name(String text) {
    return new Name(text, true, 0);
  }
}
