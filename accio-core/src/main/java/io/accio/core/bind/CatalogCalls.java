package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Rex;
import io.accio.catalog.CatalogLookup;
import io.accio.catalog.CatalogLookup.ObjectKind;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.function.Call;
import io.accio.function.Role;
import io.accio.function.Signature;
import io.accio.function.library.CatalogFunctions;
import io.accio.function.library.ObjectNames;
import io.accio.function.resolve.Folding;
import io.accio.parse.Expression.FunctionCall;
import io.accio.parse.Identifiers;
import io.accio.parse.Keywords;
import io.accio.parse.Name;
import io.accio.setting.SearchPath;
import io.accio.setting.Settings;
import io.accio.source.Source;
import io.accio.types.ArrayText;
import io.accio.types.CatalogTypes;
import io.accio.types.Coercion;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import io.accio.types.TypeCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Binds the calls and casts that read the catalog. Those of constants are computed at once, so that
 * a query about one object loads only that one. The rest are given their statement's lookup.
 */
final class CatalogCalls {
  /** These look through domains, and the catalog shows each column by its base type already. */
  private static final Map<String, String> OF_ATTRIBUTE =
      Map.of(
          "information_schema._pg_truetypid", "atttypid",
          "information_schema._pg_truetypmod", "atttypmod");

  private static final Pattern UNQUALIFIED =
      Pattern.compile("\\s*+(\"([^\"]++|\"\")++\"|(?!\\d++$|-$)[^.\"]++)\\s*+");

  private final ExpressionTyping typing;
  private final Supplier<Optional<CatalogLookup>> lookup;
  private final Settings settings;

  CatalogCalls(
      ExpressionTyping typing, Supplier<Optional<CatalogLookup>> lookup, Settings settings) {
    this.settings = settings;
    this.typing = typing;
    this.lookup = lookup;
  }

  /** Whether the call needs only what the binder knows of its first argument. */
  static boolean isInlined(String name, List<RexNode> arguments) {
    return arguments.size() == 1
        ? name.equals("pg_typeof")
        : arguments.size() == 2 && OF_ATTRIBUTE.containsKey(name);
  }

  RexNode inlined(FunctionCall call, RexNode first, RowValues rows) {
    String field = OF_ATTRIBUTE.get(call.name());
    return field == null ? typeOf(first) : rows.field(first, new Name(field, true, call.at()));
  }

  private RexNode typeOf(RexNode value) {
    SqlType type = Collation.without(CalciteTypes.of(value));
    SqlType scalar = type.scalar();
    boolean ofSource =
        scalar.isComposite()
            || (!scalar.name().isEmpty()
                && (scalar.kind() == Kind.ENUM || scalar.kind() == Kind.OPAQUE));
    String name =
        ofSource
            ? inCatalog(scalar.name(), value) + (type.equals(scalar) ? "" : "[]")
            : type.kind() == Kind.UNKNOWN ? type.toString() : PgType.of(type).sqlName();
    return Rex.constant(CatalogTypes.REGTYPE, name);
  }

  /** Our name for a type of the value's source, given that source's name for it. */
  private String inCatalog(String type, RexNode value) {
    List<Source> sources = typing.sourceCalls.candidates(List.of(value));
    int dot = type.indexOf('.');
    if (sources.size() != 1 || dot < 0 || type.startsWith("\"")) {
      return type;
    }
    Source source = sources.get(0);
    String schema = type.substring(0, dot);
    String name =
        Identifiers.quoteIfNeeded(
                source.name() + (schema.equals(source.defaultSchema()) ? "" : "." + schema))
            + type.substring(dot);
    CatalogLookup catalog = catalog("pg_typeof of a source's own type");
    Long oid = catalog.oid(ObjectKind.TYPE, name);
    return oid == null
        ? name
        : Objects.requireNonNullElse(catalog.name(ObjectKind.TYPE, oid), name);
  }

  /** A call of one of the {@link CatalogFunctions}, whose arguments have its parameters' types. */
  RexNode call(Signature signature, List<RexNode> arguments) {
    return call(signature, arguments, catalog(signature.name()));
  }

  private static RexNode call(Signature signature, List<RexNode> arguments, CatalogLookup catalog) {
    List<RexNode> all = new ArrayList<>(arguments);
    all.add(text(catalog.handle()));
    RexNode call =
        Rex.call(
            new Signature(
                signature.name(),
                all.stream().map(CalciteTypes::of).toList(),
                signature.result(),
                signature.role(),
                signature.strict(),
                signature.deterministic()),
            all);
    if (signature.role() != Role.SCALAR || !all.stream().allMatch(Rex::isConstant)) {
      return call;
    }
    try {
      return Rex.constant(
          signature.result(),
          Folding.valueOf(
              new Call(
                  signature.name(), all.stream().map(Rex::argument).toList(), signature.result())));
    } catch (AccioException failure) {
      // The error belongs to the row that reaches the call, and no row may.
      return call;
    }
  }

  /** {@code current_setting} of a name that is computed, which takes all values along. */
  RexNode setting(RexNode name, RexNode missingOk) {
    List<@Nullable String> pairs = new ArrayList<>();
    settings.shown().forEach((key, value) -> pairs.addAll(List.of(key, value)));
    return call(
        new Signature(CatalogFunctions.SETTING, List.of(), SqlType.TEXT, Role.SCALAR, true, true),
        List.of(
            typing.convert(name, SqlType.TEXT),
            typing.condition(missingOk),
            Rex.constant(SqlType.arrayOf(SqlType.TEXT), ArrayText.of(pairs).toString())),
        catalog("current_setting of a column"));
  }

  /** Empty unless the cast turns a name into an oid, or anything into a name. */
  Optional<RexNode> cast(RexNode value, SqlType to) {
    SqlType from = CalciteTypes.of(value);
    boolean fromName = from.scalar().kind() == Kind.REG && !to.scalar().kind().isString();
    if (Rex.isNullConstant(value) || !(fromName || to.scalar().kind() == Kind.REG)) {
      return Optional.empty();
    }
    // An oid that was only made into a name is still at hand.
    if (from.kind() == Kind.REG && Rex.isCall(value, CatalogFunctions.CAST)) {
      RexNode given = Rex.operands(value).get(0);
      SqlType type = CalciteTypes.of(given);
      if (Coercion.implicit(type, SqlType.OID)) {
        return Optional.of(typing.convert(typing.convert(given, SqlType.OID), to));
      }
    }
    String text = Rex.text(value);
    if (from.kind() == Kind.UNKNOWN && text != null) {
      ObjectNames names = new ObjectNames(catalog(to.toString()));
      String name =
          to.equals(CatalogTypes.REGCLASS) && !settings.ofSession() ? ofView(names, text) : text;
      return Optional.of(Rex.constant(to, names.cast(from, to, name)));
    }
    return Optional.of(
        call(
            new Signature(CatalogFunctions.CAST, List.of(), to, Role.SCALAR, true, true),
            List.of(value, text(TypeCode.of(from)), text(TypeCode.of(to))),
            catalog((fromName ? from : to).toString())));
  }

  /** A relation's name in a view is found on the view's search path, and not on its reader's. */
  private String ofView(ObjectNames names, String name) {
    if (!UNQUALIFIED.matcher(name).matches()) {
      return name;
    }
    return settings.get(Settings.SEARCH_PATH).searched().stream()
        .filter(schema -> !schema.equals(SearchPath.TEMPORARY))
        .map(schema -> Keywords.quote(schema) + "." + name)
        .filter(qualified -> names.catalog().oid(ObjectKind.RELATION, qualified) != null)
        .findFirst()
        .orElse(SearchPath.PUBLIC + "." + name);
  }

  /** A regproc shows a function by its name alone, so it cannot tell overloads apart. */
  static void requireDistinguishable(RexNode value) {
    if (CalciteTypes.of(value).equals(CatalogTypes.REGPROC)
        && Rex.isCall(value, CatalogFunctions.CAST)) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED, "Grouping or sorting by a cast to regproc is not supported.")
          .withHint("Cast to regprocedure.");
    }
  }

  private CatalogLookup catalog(String user) {
    return lookup
        .get()
        .orElseThrow(
            () ->
                new AccioException(
                    ErrorCode.UNSUPPORTED,
                    user
                        + " reads the catalog, so it is not supported in a materialized view or in"
                        + " a plan for another engine."));
  }

  private static RexNode text(String text) {
    return Rex.constant(SqlType.TEXT, text);
  }
}
