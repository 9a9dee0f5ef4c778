package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Rex;
import io.accio.catalog.SourceCall.Form;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.function.Signature;
import io.accio.function.resolve.Functions;
import io.accio.parse.Expression;
import io.accio.parse.Expression.Case;
import io.accio.parse.Expression.Cast;
import io.accio.parse.Expression.ColumnName;
import io.accio.parse.Expression.FieldSelection;
import io.accio.parse.Expression.FunctionCall;
import io.accio.parse.Expression.Literal;
import io.accio.parse.Expression.Operation;
import io.accio.parse.Expression.Parameter;
import io.accio.parse.Expression.Quantified;
import io.accio.parse.Expression.Star;
import io.accio.parse.Expression.Subquery;
import io.accio.parse.Keywords;
import io.accio.types.CatalogTypes;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Binds expressions against the rows of one level. */
final class ExpressionBinder {
  private static final Map<String, SqlType> CLOCKS =
      Map.of(
          "now", SqlType.TIMESTAMPTZ,
          "current_timestamp", SqlType.TIMESTAMPTZ,
          "transaction_timestamp", SqlType.TIMESTAMPTZ,
          "statement_timestamp", SqlType.TIMESTAMPTZ,
          "localtimestamp", SqlType.TIMESTAMP,
          "localtime", SqlType.TIME,
          "current_time", SqlType.of(Kind.TIMETZ),
          "current_date", SqlType.DATE);

  private final Binder binder;
  private final ExpressionTyping typing;
  private final QueryLevel level;
  private final SubqueryBinder subqueries;

  ExpressionBinder(Binder binder, QueryLevel level) {
    this.binder = binder;
    this.typing = binder.typing;
    this.level = level;
    this.subqueries = new SubqueryBinder(binder, level);
  }

  RexNode bind(Expression expression) {
    return level
        .provided(expression)
        .orElseGet(
            () ->
                binder.text.at(
                    expression.at(),
                    () ->
                        SharedOperand.bounded(
                            binder.sourceCalls.over(level, () -> translate(expression)),
                            binder.text)));
  }

  List<RexNode> bind(List<Expression> expressions) {
    return expressions.stream().map(this::bind).toList();
  }

  RexNode condition(Expression expression) {
    return binder.text.at(expression.at(), () -> typing.condition(bind(expression)));
  }

  /** A key to group, partition or sort by. */
  RexNode key(Expression expression) {
    return binder.text.at(expression.at(), () -> typing.comparable(bind(expression)));
  }

  /** The values of a row, or else the one value. */
  List<RexNode> row(Expression expression) {
    return isOperation(expression, "row")
        ? expression.children().stream().flatMap(field -> spread(field).stream()).toList()
        : List.of(bind(expression));
  }

  /** In a row, {@code t.*} and {@code (x).*} stand for all their fields. */
  private List<RexNode> spread(Expression expression) {
    if (expression instanceof FieldSelection selection && selection.field() == null) {
      return binder.rows.fields(bind(selection.row()));
    }
    RexNode value = bind(expression);
    return expression instanceof Star && RowValues.isRow(value)
        ? binder.rows.fields(value)
        : List.of(value);
  }

  private RexNode wholeRow(Scope.Range range) {
    List<RexNode> fields = range.fields().stream().map(Scope.Field::value).toList();
    return range.rowNames() == null
        ? fields.get(0)
        : binder.rows.of(range.rowNames(), fields, binder.padded.witness(range));
  }

  /** A call of a function that gives rows, with its arguments in terms of this level. */
  RexNode setCall(FunctionCall call) {
    return binder.text.at(
        call.at(),
        () -> {
          List<RexNode> arguments =
              new CitextCalls(typing).onText(call.name(), bind(call.arguments())).arguments();
          Signature signature = typing.resolve(call.name(), arguments);
          if (FunctionScanBinder.needsDefinitions(signature)) {
            throw new AccioException(
                    ErrorCode.SYNTAX, call.name() + " needs a column definition list.")
                .withHint("Write FROM " + call.name() + "(…) AS t (a integer, b text).");
          }
          return typing.call(signature, arguments);
        });
  }

  static boolean isOperation(Expression expression, String name) {
    return expression instanceof Operation operation && operation.name().equals(name);
  }

  private RexNode translate(Expression expression) {
    Optional<QueryLevel> ungrouped = level.ungrouped();
    if (ungrouped.isPresent() && CallKinds.isPlain(expression)) {
      return level.regroup(new ExpressionBinder(binder, ungrouped.get()).bind(expression));
    }
    if (expression instanceof Literal literal) {
      RexNode text = Rex.constant(SqlType.UNKNOWN, literal.text());
      return literal.type().kind() == Kind.UNKNOWN ? text : typing.cast(text, literal.type());
    } else if (expression instanceof Parameter parameter) {
      return binder.parameters.value(parameter.index());
    } else if (expression instanceof ColumnName column) {
      return level.resolve(column.parts(), this::wholeRow);
    } else if (expression instanceof Star star && !star.table().isEmpty()) {
      return level
          .table(star.table(), this::wholeRow)
          .orElseThrow(() -> level.unknownTable(star.table()));
    } else if (expression instanceof FieldSelection selection) {
      RexNode row = bind(selection.row());
      return selection.field() == null ? row : binder.rows.field(row, selection.field());
    } else if (expression instanceof Operation operation) {
      return operation(operation);
    } else if (expression instanceof FunctionCall call) {
      return function(call);
    } else if (expression instanceof Cast cast) {
      return new CastBinder(binder, this).bind(cast);
    } else if (expression instanceof Case choice) {
      Expression subject = choice.subject();
      return subject == null
          ? choice(choice.operands(), this::condition)
          : SharedOperand.of(
              row(subject),
              value ->
                  choice(
                      choice.operands(),
                      when -> binder.text.at(when.at(), () -> test("=", value, row(when)))));
    } else if (expression instanceof Quantified quantified) {
      return quantified(quantified);
    } else if (expression instanceof Subquery subquery) {
      return subqueries.value(subquery);
    }
    throw new AccioException(ErrorCode.SYNTAX, "* stands only in a select list or in count(*).");
  }

  private RexNode operation(Operation operation) {
    String name = operation.name();
    List<Expression> operands = operation.operands();
    if (Comparisons.isComparison(name) && operands.size() == 2) {
      boolean byFields =
          operands.stream().allMatch(each -> isOperation(each, "row") || each instanceof Subquery);
      return byFields
          ? binder.comparisons.compareRows(name, row(operands.get(0)), row(operands.get(1)))
          : binder.comparisons.compare(name, bind(operands.get(0)), bind(operands.get(1)));
    }
    return switch (name) {
      case "and" -> Rex.and(operands.stream().map(this::condition).toList());
      case "or" -> Rex.or(operands.stream().map(this::condition).toList());
      case "not" -> Rex.not(condition(operands.get(0)));
      case "is null", "is not null" ->
          isOperation(operands.get(0), "row")
              ? RowValues.allNullOrNot(
                  row(operands.get(0)).stream().map(typing::settle).toList(),
                  name.equals("is null"))
              : binder.rows.nullTest(bind(operands.get(0)), name.equals("is null"));
      case "is true" -> Rex.coalesce(List.of(condition(operands.get(0)), Rex.FALSE));
      case "is not false" -> Rex.coalesce(List.of(condition(operands.get(0)), Rex.TRUE));
      case "is false" -> Rex.coalesce(List.of(Rex.not(condition(operands.get(0))), Rex.FALSE));
      case "is not true" -> Rex.coalesce(List.of(Rex.not(condition(operands.get(0))), Rex.TRUE));
      case "between", "between symmetric" ->
          SharedOperand.ofRows(
              operands.stream().map(this::row).toList(),
              rows ->
                  binder.comparisons.between(
                      rows.get(0), rows.get(1), rows.get(2), name.endsWith("symmetric")));
      case "collate" ->
          typing.collations.collate(
              bind(operands.get(0)), String.valueOf(((Literal) operands.get(1)).text()));
      case "row" -> binder.rows.of(row(operation));
      case "array" -> {
        if (operands.isEmpty()) {
          throw new AccioException(
              ErrorCode.INDETERMINATE_TYPE,
              "An empty array needs a type, as in ARRAY[]::integer[].");
        }
        yield typing.call(name, typing.unify(bind(operands), "ARRAY"));
      }
      case "subscript", "slice" -> SubscriptBinder.bind(typing, name, bind(operands));
      default -> operator(name, bind(operands));
    };
  }

  private RexNode operator(String name, List<RexNode> operands) {
    if (Set.of("!~~", "!~~*", "!~", "!~*", "!similar").contains(name)
        && operands.stream().noneMatch(OpaqueArguments::isOpaque)) {
      return Rex.not(operator(name.substring(1), operands));
    }
    return typing.call(new CitextCalls(typing).onText(name, operands).name(), operands);
  }

  private RexNode function(FunctionCall call) {
    String name = call.name();
    if (CallKinds.isAggregate(call)) {
      return binder.aggregates.value(call, level);
    } else if (CallKinds.isWindow(call)) {
      throw new AccioException(ErrorCode.WINDOWING, "A window function is not allowed here.");
    }
    List<RexNode> arguments = bind(call.arguments());
    SqlType clock = CLOCKS.get(name);
    if (call.distinct() || call.filter() != null || !call.order().isEmpty()) {
      throw Functions.names().contains(name)
          ? new AccioException(ErrorCode.WRONG_KIND, name + " is not an aggregate function.")
          : ExpressionTyping.noOverload(name, List.of());
    } else if (clock != null) {
      if (!arguments.isEmpty()) {
        throw binder.unsupported(call.at(), name + " with a precision");
      }
      return name.equals("statement_timestamp") ? binder.statementTime() : now(clock);
    } else if (Keywords.USER_NAMES.contains(name) && arguments.isEmpty()) {
      return binder.user();
    } else if (name.equals("current_setting")) {
      return binder.setting(arguments);
    } else if (CatalogCalls.isInlined(name, arguments)) {
      return typing.catalog.inlined(call, arguments.get(0), binder.rows);
    } else if (name.equals("coalesce") && !arguments.isEmpty()) {
      return Rex.coalesce(typing.unify(arguments, "COALESCE"));
    } else if (name.equals("nullif") && arguments.size() == 2) {
      if (OpaqueArguments.isOpaque(arguments.get(0))) {
        RexNode value = arguments.get(0);
        RexNode equal = binder.comparisons.compare("=", value, arguments.get(1));
        return Rex.choice(List.of(equal, Rex.constant(CalciteTypes.of(value), null), value));
      }
      return typing.nullIf(arguments.get(0), arguments.get(1));
    } else if (name.equals("date") && arguments.size() == 1) {
      return typing.cast(arguments.get(0), SqlType.DATE);
    } else if (name.equals("age") && arguments.size() == 1) {
      return typing.call(name, List.of(now(SqlType.DATE), arguments.get(0)));
    }
    CitextCalls.Form form = new CitextCalls(typing).onText(name, arguments);
    String function = name.equals("position") ? "strpos" : form.name();
    Signature signature = typing.find(function, form.arguments()).orElse(null);
    if (signature == null) {
      return ProcessCalls.bind(call, binder)
          .orElseGet(() -> inSource(name.equals("position") ? function : name, arguments));
    }
    return switch (signature.role()) {
      case WINDOW ->
          throw new AccioException(ErrorCode.WRONG_KIND, name + " needs an OVER clause.");
      case TABLE -> throw binder.unsupported(call.at(), name + " outside FROM and the select list");
      default -> typing.call(signature, form.arguments());
    };
  }

  /** A source does not have GREATEST and LEAST as functions, and its catalog is not ours. */
  private RexNode inSource(String function, List<RexNode> arguments) {
    if (Functions.readsCatalog(function)) {
      throw typing.unresolved(function, arguments);
    }
    boolean syntax = function.equals("greatest") || function.equals("least");
    if (!syntax && arguments.stream().anyMatch(OpaqueArguments::isOpaque)) {
      return binder.sourceCalls.require(Form.FUNCTION, function, arguments);
    }
    return binder
        .sourceCalls
        .call(Form.FUNCTION, function, arguments)
        .or(() -> new CastBinder(binder, this).asFunction(function, arguments))
        .orElseThrow(() -> typing.unresolved(function, arguments));
  }

  private RexNode now(SqlType type) {
    return typing.convert(binder.now(), type);
  }

  private RexNode choice(List<Expression> parts, Function<Expression, RexNode> when) {
    int last = parts.size() - 1;
    List<RexNode> conditions = new ArrayList<>();
    // PostgreSQL weighs the ELSE branch first when it chooses the type.
    List<RexNode> values = new ArrayList<>(List.of(bind(parts.get(last))));
    for (int i = 0; i < last; i += 2) {
      conditions.add(when.apply(parts.get(i)));
      values.add(bind(parts.get(i + 1)));
    }
    List<RexNode> typed = typing.unify(values, "CASE");
    List<RexNode> operands = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      operands.addAll(List.of(conditions.get(i), typed.get(i + 1)));
    }
    operands.add(typed.get(0));
    return Rex.choice(operands);
  }

  private RexNode quantified(Quantified quantified) {
    List<RexNode> value = row(quantified.value());
    Expression set = quantified.set();
    if (set instanceof Subquery subquery && subquery.use() == Subquery.Use.VALUE) {
      return subqueries.quantified(quantified, value, subquery.query());
    }
    List<List<RexNode>> candidates;
    if (isOperation(set, "array") && CitextCalls.isCitext(value.get(0))) {
      // An ARRAY of quoted constants is one of text, and so is compared with regard to case.
      candidates = typing.unify(bind(set.children()), "ARRAY").stream().map(List::of).toList();
    } else if (isOperation(set, "list") && isOperation(quantified.value(), "row")) {
      candidates = set.children().stream().map(this::row).toList();
    } else if (isOperation(set, "list")) {
      candidates =
          binder.comparisons.inOneStringType(value.get(0), bind(set.children())).stream()
              .map(List::of)
              .toList();
    } else if (isOperation(set, "array")) {
      candidates = bind(set.children()).stream().map(List::of).toList();
    } else {
      RexNode given = bind(set);
      if (value.size() == 1 && Stream.of(value.get(0), given).anyMatch(OpaqueArguments::isOpaque)) {
        return binder.sourceCalls.require(
            quantified.all() ? Form.ALL : Form.ANY,
            quantified.operator(),
            List.of(value.get(0), given));
      }
      RexNode array = array(given, CalciteTypes.of(typing.settle(value.get(0))));
      String text = Rex.text(array);
      if (Rex.isNullConstant(array)) {
        return Rex.constant(SqlType.BOOLEAN, null);
      } else if (text == null) {
        return subqueries.overArray(quantified, value, array);
      }
      candidates =
          elements(
                  CalciteTypes.of(array).elementType(),
                  TextForm.parse(CalciteTypes.of(array), text))
              .map(List::of)
              .toList();
    }
    return SharedOperand.of(value, shared -> overList(quantified, shared, candidates));
  }

  private RexNode overList(
      Quantified quantified, List<RexNode> value, List<List<RexNode>> candidates) {
    if (quantified.operator().equals(quantified.all() ? "<>" : "=")
        && value.size() == 1
        && candidates.stream().allMatch(row -> row.size() == 1)) {
      RexNode found =
          binder.comparisons.among(
              value.get(0), candidates.stream().map(row -> row.get(0)).toList());
      return quantified.all() ? Rex.not(found) : found;
    }
    List<RexNode> tests =
        candidates.stream()
            .map(candidate -> test(quantified.operator(), value, candidate))
            .toList();
    return quantified.all() ? Rex.and(tests) : Rex.or(tests);
  }

  /** One value or row against one candidate of an ANY or ALL. */
  RexNode test(String operator, List<RexNode> value, List<RexNode> candidate) {
    return Comparisons.isComparison(operator)
        ? binder.comparisons.compareRows(operator, value, candidate)
        : typing.condition(
            operator(operator, Stream.concat(value.stream(), candidate.stream()).toList()));
  }

  private RexNode array(RexNode set, SqlType element) {
    SqlType type = CatalogTypes.arrayOf(CalciteTypes.of(set));
    Kind kind = type.kind();
    if (kind != Kind.UNKNOWN && kind != Kind.ARRAY) {
      throw new AccioException(
          ErrorCode.WRONG_KIND,
          "ANY and ALL need an array or a sub-query, but this is " + CalciteTypes.of(set) + ".");
    }
    return typing.convert(
        set, kind == Kind.ARRAY ? type : SqlType.arrayOf(Coercion.withoutModifiers(element)));
  }

  private static Stream<RexNode> elements(SqlType type, @Nullable Object value) {
    return value instanceof List<?> list
        ? list.stream().flatMap(element -> elements(type, element))
        : Stream.of(Rex.constant(type, value == null ? null : TextForm.format(type, value)));
  }
}
