package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Operator;
import io.accio.algebra.Rex;
import io.accio.catalog.SourceCall;
import io.accio.catalog.SourceCall.Form;
import io.accio.catalog.SourceRoutine;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.TypeName;
import io.accio.source.Source;
import io.accio.types.CatalogTypes;
import io.accio.types.Coercion;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Binds the calls that Accio does not know, by asking the source that their arguments come from.
 * Whether that source can also be given the call is for the planner to find out.
 */
final class SourceCallBinder {
  private final TableResolver tables;
  private final SharedQueries shared;
  private final boolean inAnotherZone;
  private @Nullable QueryLevel level;

  SourceCallBinder(TableResolver tables, SharedQueries shared, boolean inAnotherZone) {
    this.tables = tables;
    this.shared = shared;
    this.inAnotherZone = inAnotherZone;
  }

  /** Binds expressions whose columns are those of this level's rows. */
  <T> T over(QueryLevel rows, Supplier<T> binding) {
    QueryLevel enclosing = level;
    level = rows;
    try {
      return binding.get();
    } finally {
      level = enclosing;
    }
  }

  /** A function, operator, subscript or array under the name that the parser gives it. */
  Optional<RexNode> call(String name, List<RexNode> arguments) {
    if (name.equals("subscript") || name.equals("array")) {
      return call(name.equals("array") ? Form.ARRAY : Form.SUBSCRIPT, "", arguments);
    }
    // LIKE with ESCAPE has three operands, which no operator takes.
    return isOperator(name) && arguments.size() <= 2
        ? call(Form.OPERATOR, name, arguments)
        : Optional.empty();
  }

  /** Empty if no source that could be asked has it. */
  Optional<RexNode> call(Form form, String name, List<RexNode> arguments) {
    // A source could be asked about the first two by no name, and has other objects than ours.
    if (arguments.stream()
        .map(CalciteTypes::of)
        .anyMatch(
            type ->
                type.equals(SqlType.FOREIGN)
                    || (type.scalar().kind() == Kind.ROW && !type.scalar().isComposite())
                    || CatalogTypes.namesObjects(type))) {
      return Optional.empty();
    }
    return candidates(arguments).stream()
        .map(source -> callIn(source, form, name, arguments))
        .filter(Optional::isPresent)
        .findFirst()
        .flatMap(call -> call);
  }

  /** Whether the rows that are being bound against come from a source that could be asked. */
  boolean hasAny() {
    return level != null
        && !askable(ColumnSources.of(Rex.columns(level.rows()), level, shared)).isEmpty();
  }

  /** A call on an opaque value, for which no overload of ours could be meant. */
  RexNode require(Form form, String name, List<RexNode> arguments) {
    return call(form, name, arguments).orElseThrow(() -> missing(form, name, arguments));
  }

  /** A cast that we lack. An opaque type is as the query names it, and may turn out to be any. */
  RexNode cast(RexNode value, SqlType type) {
    SqlType from = CalciteTypes.of(value);
    if (from.equals(type)) {
      return value;
    } else if (type.equals(SqlType.FOREIGN)) {
      throw OpaqueArguments.refusal("use of a constant", type);
    }
    Optional<RexNode> cast = call(Form.CAST, type.toString(), List.of(value));
    // Any type that exists can be made from a string.
    if (cast.isEmpty()
        && type.kind() == Kind.OPAQUE
        && (from.kind().isString()
            || from.kind() == Kind.UNKNOWN
            || candidates(List.of(value)).isEmpty())) {
      throw TypeName.unknown(type.name());
    }
    return cast.orElseThrow(
        () ->
            new AccioException(
                ErrorCode.CANNOT_CAST, "There is no cast from " + from + " to " + type + "."));
  }

  /** The error for a call on an opaque value that no source has resolved. */
  AccioException missing(Form form, String name, List<RexNode> arguments) {
    SourceCall call = request(form, name, arguments);
    SqlType type =
        call.arguments().stream()
            .filter(each -> each.kind() == Kind.OPAQUE)
            .findFirst()
            .orElseThrow();
    if (type.equals(SqlType.FOREIGN)
        || candidates(arguments).isEmpty()
        || call.arguments().stream().anyMatch(CatalogTypes::namesObjects)) {
      return OpaqueArguments.refusal(
          (form == Form.FUNCTION ? "function " : "operator ") + name, type);
    }
    return new AccioException(ErrorCode.UNKNOWN_FUNCTION, "There is no " + call + ".")
        .withHint("You may need to add a cast.");
  }

  private static SourceCall request(Form form, String name, List<RexNode> arguments) {
    return new SourceCall(
        form,
        name,
        arguments.stream()
            .map(CalciteTypes::of)
            .map(Collation::without)
            .map(SourceCallBinder::asAsked)
            .toList());
  }

  private static SqlType asAsked(SqlType type) {
    if (type.scalar().isComposite()) {
      return SqlType.opaque(type.scalar().name() + (type.kind() == Kind.ARRAY ? "[]" : ""));
    }
    return type.isVarchar() ? SqlType.VARCHAR : Coercion.withoutModifiers(type);
  }

  static boolean isOperator(String name) {
    return name.matches("(?s)(.*\\.)?[-+*/<>=~!@#%^&|`?]+");
  }

  /** A call of constants alone can be computed in any source that the query reads. */
  List<Source> candidates(List<RexNode> arguments) {
    Set<String> names = Set.of();
    if (level != null) {
      names = ColumnSources.of(arguments, level, shared);
      if (names.isEmpty()) {
        names = ColumnSources.of(Rex.columns(level.rows()), level, shared);
        names.addAll(tables.sources());
      }
    }
    return askable(names.isEmpty() ? tables.sources() : names);
  }

  private List<Source> askable(Collection<String> names) {
    return names.stream()
        .filter(name -> !name.equals(ColumnSources.LOCAL))
        .flatMap(name -> tables.sourceNamed(name).stream())
        .filter(source -> source.catalog().routines().isPresent())
        .toList();
  }

  private Optional<RexNode> callIn(Source source, Form form, String name, List<RexNode> arguments) {
    List<RexNode> own = new ArrayList<>(arguments);
    own.replaceAll(argument -> withUnaccentIn(source, withConstantsIn(source, argument)));
    Optional<SourceRoutine> routine = tables.routine(source, request(form, name, own));
    routine.ifPresent(found -> own.forEach(argument -> checkCollation(found, argument)));
    routine.ifPresent(this::checkZone);
    return routine.map(found -> Rex.sourceCall(found, own));
  }

  /** The source reads a quoted constant in the statement's zone, which may not be a view's. */
  private void checkZone(SourceRoutine routine) {
    if (inAnotherZone
        && routine.zoned()
        && routine.call().arguments().stream().anyMatch(type -> type.kind() == Kind.UNKNOWN)) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "The %s is not supported in a view of another time zone, as its constant may depend on the zone."
                  .formatted(routine))
          .withHint("SET TIME ZONE to the view's, or give the constant a built-in type.");
    }
  }

  /** Nothing tells whether the routine follows a collation, nor whether its result keeps one. */
  private static void checkCollation(SourceRoutine routine, RexNode argument) {
    Collation collation = Collation.of(CalciteTypes.of(argument)).orElse(Collation.C_UTF8);
    if (!collation.equals(Collation.C_UTF8)) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "The %s is not supported under the collation %s."
                  .formatted(routine, collation.name()))
          .withHint("Add COLLATE \"default\" to its argument.");
    }
  }

  /** Accio's own unaccent is sent to no source, so beneath a source's call it is the source's. */
  private RexNode withUnaccentIn(Source source, RexNode value) {
    return Rex.replace(
        value,
        part ->
            Rex.isCall(part, "unaccent")
                ? callIn(source, Form.FUNCTION, "unaccent", Rex.operands(part))
                    .filter(call -> CalciteTypes.of(call).equals(CalciteTypes.of(part)))
                : Optional.empty());
  }

  /** A call of constants was given to some source before the call around it had found its own. */
  private RexNode withConstantsIn(Source source, RexNode value) {
    return Rex.replace(
        value,
        part ->
            Operator.of(part, Operator.InSource.class)
                .map(Operator.InSource::routine)
                .filter(routine -> !routine.source().equals(source.name()))
                .filter(routine -> Rex.columnsUsed(part).isEmpty())
                .flatMap(
                    routine ->
                        callIn(
                            source,
                            routine.call().form(),
                            routine.call().name(),
                            Rex.operands(part)))
                .filter(call -> CalciteTypes.of(call).equals(CalciteTypes.of(part))));
  }
}
