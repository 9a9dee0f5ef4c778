package io.accio.dialect.postgres;

import static io.accio.function.library.DatePart.QUARTER;

import io.accio.catalog.SourceRoutine;
import io.accio.dialect.AllowList;
import io.accio.dialect.Syntax;
import io.accio.dialect.Templates;
import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.function.Overload;
import io.accio.function.library.DatePart;
import io.accio.function.resolve.Functions;
import io.accio.parse.Identifiers;
import io.accio.types.CatalogTypes;
import io.accio.types.Coercion;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.OpaqueTypes;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's SQL. It differs from ours in two ways: a database's default collation may be
 * linguistic, and an enum or a citext is read as text, for another database need not have its type.
 */
public final class PostgresSyntax implements Syntax {
  /** Plain SQL can raise an error only by a failing cast, here of this text. */
  public static final String MORE_THAN_ONE_ROW =
      "more than one row returned by a subquery used as an expression";

  private static final AllowList CALLS =
      AllowList.of(
          List.of(
              PostgresCasts.translations(),
              PostgresArithmetic.translations(),
              PostgresChoices.translations(),
              PostgresAggregates.translations(),
              PostgresLibrary.translations()));

  private static final int MAX_STATEMENT_LENGTH = 64_000_000;

  private final boolean finishes;
  private final Supplier<PostgresEncoding> encoding;
  private final PostgresCollations collations;
  private final BooleanSupplier showsDollars;

  /** For a server that finishes a plan, and so has nowhere to leave a call. */
  public PostgresSyntax() {
    this(true, () -> PostgresEncoding.UTF8, PostgresCollations.ofTarget(), () -> true);
  }

  private PostgresSyntax(
      boolean finishes,
      Supplier<PostgresEncoding> encoding,
      PostgresCollations collations,
      BooleanSupplier showsDollars) {
    this.showsDollars = showsDollars;
    this.encoding = encoding;
    this.finishes = finishes;
    this.collations = collations;
  }

  /**
   * For a source, which is sent only what has the same value in every version. Its encoding and its
   * collations are learned when it is first reached.
   */
  public static PostgresSyntax source(
      Supplier<PostgresEncoding> encoding, PostgresCollations collations) {
    return new PostgresSyntax(false, encoding, collations, () -> true);
  }

  /** The same for a server that is sent no money unless its {@code lc_monetary} is like ours. */
  public PostgresSyntax withMoneyIf(BooleanSupplier showsDollars) {
    return new PostgresSyntax(finishes, encoding, collations, showsDollars);
  }

  @Override
  public boolean supports(Feature feature) {
    return true;
  }

  @Override
  public String identifier(String name) {
    return Identifiers.quoteIfNeeded(name);
  }

  @Override
  public Optional<String> constant(SqlType type, @Nullable String text) {
    if (isNative(type)) {
      // The type may be another source's, so the NULL takes it from what is around it.
      return Optional.of("NULL").filter(sql -> text == null);
    } else if (PostgresCollations.isCollated(type)) {
      return constant(Collation.without(type), text)
          .flatMap(sql -> collations.clause(type).map(sql::concat));
    }
    return PostgresConstants.constant(type, text)
        .filter(sql -> !isMoney(type) || showsDollars.getAsBoolean())
        .filter(sql -> !PostgresRows.isRowOrRows(type) && !isOfCatalog(type))
        .filter(sql -> text == null || encoding.get().holds(type, text));
  }

  @Override
  public Optional<String> call(Call call) {
    if (call.name().equals("any_value") && isNative(call.result())) {
      return Optional.of(
          "CAST(min(CAST({0} AS text)){over} AS " + Templates.escape(call.result().name()) + ")");
    }
    return (PostgresRows.isAboutRows(call)
            ? PostgresRows.template(call, !finishes, () -> CALLS.template(call))
            : CALLS.template(call))
        .filter(template -> finishes || !dependsOnVersion(call))
        .filter(template -> encoding.get().computes(call) && !isOfCatalog(call.result()))
        .filter(template -> !involvesMoney(call) || showsDollars.getAsBoolean())
        .flatMap(
            template ->
                PostgresCitext.isIn(call)
                    ? PostgresCitext.template(call, template)
                    : Optional.of(template))
        .flatMap(template -> collations.apply(call, template))
        .map(template -> withTypedStrings(call, template));
  }

  @Override
  public Optional<String> relabel(SqlType from, SqlType to) {
    return collations
        .relabel(from, to)
        .filter(sql -> encoding.get().isUtf8() || !PostgresCollations.isCollated(from));
  }

  @Override
  public String routine(SourceRoutine routine, List<String> arguments) {
    return PostgresCollations.underDefault(routine, arguments);
  }

  private static boolean involvesMoney(Call call) {
    return isMoney(call.result())
        || call.arguments().stream().anyMatch(argument -> isMoney(argument.type()));
  }

  /** The server would look a name up in its own catalog, and cannot send an xid as a number. */
  private static boolean isOfCatalog(SqlType type) {
    return CatalogTypes.namesObjects(type) || (type.kind() == Kind.OID && !type.name().isEmpty());
  }

  private static boolean isMoney(SqlType type) {
    return type.scalar().kind() == Kind.MONEY;
  }

  /** A source has an opaque value in its own type, and a server that finishes a plan as text. */
  private boolean isNative(SqlType type) {
    return !finishes && OpaqueTypes.isNative(type);
  }

  /** Version 16 changed the decimals of a power, and 18 the quarter of a negative interval. */
  private static boolean dependsOnVersion(Call call) {
    return switch (call.name()) {
      case "power" -> call.result().kind() == Kind.NUMERIC;
      case "extract", "date_part" ->
          call.type(1).kind() == Kind.INTERVAL
              && call.constant(0).flatMap(DatePart::named).orElse(QUARTER) == QUARTER;
      default -> false;
    };
  }

  @Override
  public Optional<String> numberedRows(Call call) {
    return call(call)
        .filter(template -> !PostgresRows.isAboutRows(call))
        .map(template -> template + " WITH ORDINALITY");
  }

  /** PostgreSQL's IS NULL is also true of a row whose fields are all NULL. */
  @Override
  public String isNull(SqlType type) {
    return type.kind() == Kind.ROW ? "num_nulls({0}) = 1" : Syntax.super.isNull(type);
  }

  @Override
  public Optional<String> equalityKey(SqlType type) {
    if (isNative(type) || OpaqueTypes.isEqualAsText(type)) {
      return Optional.of("{0}");
    } else if (type.scalar().kind() == Kind.CITEXT) {
      return inLowerCase(type);
    } else if (PostgresCollations.isCollated(type)) {
      return collations.under(type, "{0}");
    }
    return Optional.of("{0}")
        .filter(key -> !PostgresRows.isRowOrRows(type) || PostgresRows.equates(type, !finishes))
        .filter(key -> Coercion.comparable(type) && encoding.get().equates(type));
  }

  @Override
  public Optional<String> rowList() {
    return Optional.of("(VALUES ");
  }

  @Override
  public Optional<String> orderKey(SqlType type) {
    Kind kind = type.kind() == Kind.ARRAY ? type.elementType().kind() : type.kind();
    return switch (kind) {
      case TEXT, CHAR, UNKNOWN ->
          Optional.of("{0} COLLATE \"C\"").filter(key -> encoding.get().sortsByCodePoint());
      case COLLATED -> collations.under(type, "{0}");
      case ENUM -> PostgresConstants.labels(type).map(all -> "array_position(" + all + ", {0})");
      case CITEXT ->
          inLowerCase(type)
              .filter(key -> encoding.get().sortsByCodePoint())
              .map(key -> key + " COLLATE \"C\"");
      // The strings in a jsonb are always compared by the database's default collation.
      case JSON, JSONB, JSONPATH -> Optional.empty();
      // No collation reaches the fields of a row.
      case ROW -> equalityKey(type).filter(key -> !PostgresEncoding.isTextual(type));
      case OPAQUE -> Optional.of("{0}").filter(key -> isNative(type));
      default -> Optional.of("{0}");
    };
  }

  private Optional<String> inLowerCase(SqlType citext) {
    return citext.kind() == Kind.ARRAY ? Optional.empty() : call(Call.LOWER_CASE);
  }

  @Override
  public String export(SqlType type) {
    if (type.kind() == Kind.INET) {
      // A cast would add a mask that an address is never shown with.
      return "abbrev({0})";
    } else if (PostgresCollations.isCollated(type)) {
      return export(Collation.without(type));
    }
    boolean isText =
        type.kind().isString() || type.kind() == Kind.ENUM || type.kind() == Kind.CITEXT;
    return isText || type.stored().equals(type) ? "{0}" : "CAST({0} AS " + type.stored() + ")";
  }

  @Override
  public Optional<String> sortItem(
      String key, SqlType type, boolean descending, boolean nullsFirst) {
    String nulls = nullsFirst == descending ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST";
    return Optional.of(key + (descending ? " DESC" : "") + nulls);
  }

  /** It would convert a varchar only as the argument, which then is not what it sorts by. */
  @Override
  public String sortedDistinct(Call call) {
    return call.name().equals("string_agg") ? "CAST({0} AS text)" : "{0}";
  }

  /** One array is parsed many times faster than a list of as many constants. */
  @Override
  public Optional<String> amongMany(SqlType type, List<String> texts) {
    String array =
        type.kind().isInteger()
            ? "{" + String.join(",", texts) + "}"
            : TextForm.format(SqlType.arrayOf(SqlType.TEXT), texts);
    return type.kind() == Kind.ARRAY || type.kind() == Kind.ROW
        ? Optional.empty()
        : constant(SqlType.TEXT, array).map(constant -> "= ANY (" + constant + ")");
  }

  /**
   * The planner prices each key as a random read, also where rows are stored in key order. It
   * cannot count the elements of a sub-query's array.
   */
  @Override
  public Optional<String> lookUp(SqlType type, List<String> texts) {
    return Optional.of(
        "IN (SELECT DISTINCT unnest((SELECT '{%s}'::%s[])) ORDER BY 1)"
            .formatted(String.join(",", texts), type));
  }

  @Override
  public int maxStatementLength() {
    return MAX_STATEMENT_LENGTH;
  }

  /** A bare quoted constant has no type, which a polymorphic function cannot make up for. */
  private static String withTypedStrings(Call call, String template) {
    Overload overload = Functions.overloadOf(call).orElse(null);
    if (overload == null) {
      return template;
    }
    String[] arguments =
        IntStream.range(0, call.arguments().size())
            .mapToObj(
                i ->
                    overload.parameter(i).type().isEmpty() && isBareString(call.arguments().get(i))
                        ? "CAST(" + Templates.argument(i) + " AS text)"
                        : Templates.argument(i))
            .toArray(String[]::new);
    return Templates.compose(Templates.spread(template, arguments.length), arguments);
  }

  private static boolean isBareString(Argument argument) {
    Kind kind = argument.type().kind();
    return argument.constant() != null
        && (kind == Kind.TEXT || kind == Kind.ENUM || kind == Kind.CITEXT);
  }
}
