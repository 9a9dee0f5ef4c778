package io.accio.core.system.objects;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.accio.core.system.objects.ObjectKey.Category;
import io.accio.function.Argument;
import io.accio.function.Overload;
import io.accio.function.Role;
import io.accio.function.TypePattern;
import io.accio.function.library.CatalogFunctions;
import io.accio.function.resolve.Functions;
import io.accio.setting.SearchPath;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The functions of Accio's SQL, and the input and output functions that {@code pg_type} names. Safe
 * to share between threads.
 */
public final class CatalogFunctionList {
  private static final Pattern FUNCTION_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

  private final OidRegistry oids;
  private final Supplier<Map<Long, CatalogFunction>> byOid = Suppliers.memoize(this::list);
  private final Supplier<ListMultimap<String, CatalogFunction>> byName =
      Suppliers.memoize(() -> Multimaps.index(all(), CatalogFunction::name));

  CatalogFunctionList(OidRegistry oids) {
    this.oids = oids;
  }

  public Collection<CatalogFunction> all() {
    return byOid.get().values();
  }

  public Optional<CatalogFunction> withOid(long oid) {
    return Optional.ofNullable(byOid.get().get(oid));
  }

  public List<CatalogFunction> named(String name) {
    return byName.get().get(name);
  }

  private Map<Long, CatalogFunction> list() {
    Map<Long, CatalogFunction> all = new LinkedHashMap<>();
    Stream.concat(
            Stream.concat(
                    Functions.overloads().stream(),
                    CatalogFunctions.names().stream()
                        .sorted()
                        .flatMap(name -> CatalogFunctions.named(name).stream()))
                .flatMap(this::functions),
            PgType.all().stream().flatMap(this::inputAndOutput))
        .forEach(function -> all.putIfAbsent(function.oid(), function));
    return all;
  }

  private Stream<CatalogFunction> functions(Overload overload) {
    List<PgType> parameters =
        overload.parameters().stream().map(CatalogFunctionList::declared).toList();
    return Stream.concat(Stream.of(overload.name()), overload.aliases().stream())
        .filter(name -> FUNCTION_NAME.matcher(name).matches())
        .map(
            name ->
                new CatalogFunction(
                    oid(name, parameters),
                    name,
                    parameters,
                    result(overload),
                    overload.role(),
                    overload.variadic(),
                    overload.strict(),
                    overload.deterministic()));
  }

  private Stream<CatalogFunction> inputAndOutput(PgType type) {
    PgType value =
        type.routine("").equals("array_")
            ? type("anyarray")
            : type.form() == 'r' ? type("anyrange") : type;
    return Stream.of(
        routine(type.routine("in"), type("cstring"), value),
        routine(type.routine("out"), value, type("cstring")),
        routine(type.routine("recv"), type("internal"), value),
        routine(type.routine("send"), value, type("bytea")));
  }

  private CatalogFunction routine(String name, PgType parameter, PgType result) {
    List<PgType> parameters = List.of(parameter);
    return new CatalogFunction(
        oid(name, parameters), name, parameters, result, Role.SCALAR, false, true, true);
  }

  private long oid(String name, List<PgType> parameters) {
    return oids.oid(
        new ObjectKey(Category.FUNCTION, "", SearchPath.CATALOG, name, parameters.toString()));
  }

  private static PgType declared(TypePattern pattern) {
    return pattern
        .type()
        .map(PgType::of)
        .orElseGet(
            () ->
                type(
                    switch (pattern) {
                      case ARRAY -> "anyarray";
                      case NON_ARRAY -> "anynonarray";
                      case ELEMENT, BOUND -> "anyelement";
                      case RANGE -> "anyrange";
                      case ROW -> "record";
                      default -> "any";
                    }));
  }

  /** A rule gives the result's type, which is polymorphic if two calls get different ones. */
  private static PgType result(Overload overload) {
    SqlType one = result(overload, SqlType.RANGES.get(0));
    if (one.kind() != Kind.UNKNOWN
        && PgType.of(one).equals(PgType.of(result(overload, SqlType.RANGES.get(1))))) {
      return PgType.of(one);
    }
    return type(
        one.kind() == Kind.ARRAY
            ? "anyarray"
            : one.kind() == Kind.RANGE ? "anyrange" : "anyelement");
  }

  /** Where a parameter takes many types, it is given this range or the type of its bounds. */
  private static SqlType result(Overload overload, SqlType range) {
    SqlType bound = range.elementType();
    List<SqlType> samples =
        List.of(bound, SqlType.arrayOf(bound), range, SqlType.rowOf(List.of(bound)));
    List<Argument> arguments =
        overload.parameters().stream()
            .map(
                pattern ->
                    pattern
                        .type()
                        .or(() -> samples.stream().filter(pattern::matches).findFirst())
                        .orElse(bound))
            .map(Argument::of)
            .toList();
    try {
      return overload.result().apply(arguments);
    } catch (RuntimeException needsConstants) {
      return SqlType.UNKNOWN;
    }
  }

  private static PgType type(String name) {
    return PgType.named(name).orElseThrow();
  }
}
