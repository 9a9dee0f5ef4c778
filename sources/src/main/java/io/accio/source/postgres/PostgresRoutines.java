package io.accio.source.postgres;

import static java.util.stream.Collectors.joining;

import io.accio.catalog.Column;
import io.accio.catalog.Routines;
import io.accio.catalog.SourceCall;
import io.accio.catalog.SourceCall.Form;
import io.accio.catalog.SourceRoutine;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.dialect.Templates;
import io.accio.dialect.postgres.PostgresConstants;
import io.accio.parse.Identifiers;
import io.accio.source.jdbc.ResultSets;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has the server resolve a call twice: as the query spells it, on the account's search path; and
 * then by its full name, just as it will be sent, which must come to the same functions.
 */
record PostgresRoutines(PostgresCatalog catalog) implements Routines {
  private static final String FUNCTION_NAME =
      "SELECT format('%s.%I', pronamespace::regnamespace, proname) FROM pg_proc WHERE oid = ?::oid";
  private static final String OPERATOR_NAME =
      "SELECT format('%s.%s', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = ?::oid";
  private static final String TYPE_NAME = "SELECT format_type(?::oid, ?::int)";
  private static final String CITEXT =
      "SELECT typnamespace::regnamespace || '.citext' FROM pg_type WHERE typname = 'citext'";
  private static final String TYPES =
      """
      SELECT t.typname, t.typtype = 'p' AND t.typname <> 'unknown'
      FROM pg_type named JOIN pg_type t ON t.oid IN (named.oid, named.typelem, named.typbasetype)
      WHERE named.oid = ANY (?::oid[])""";

  private static final String ROW_TYPES =
      """
      SELECT nspname, relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
      WHERE reltype = ANY (?::oid[]) AND relkind <> 'c' ORDER BY 1, 2""";

  /** All that users have defined under each name, and that could change how a call resolves. */
  private static final String DEFINITIONS =
      """
      SELECT wanted, concat(
        ARRAY(SELECT (oid, pronamespace, prokind, prolang, provolatile, proparallel, proisstrict,
            proleakproof, proretset, prorettype, proargdefaults::text, proconfig,
            prosqlbody IS NULL)::text
          FROM pg_proc WHERE proname = wanted AND oid >= 16384 ORDER BY oid),
        ARRAY(SELECT (oid, oprnamespace)::text
          FROM pg_operator WHERE oprname = wanted AND oid >= 16384 ORDER BY oid),
        ARRAY(SELECT (t.oid, typnamespace,
            ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
            ARRAY(SELECT (attname, atttypid, atttypmod)::text FROM pg_attribute
              WHERE attrelid = typrelid ORDER BY attnum),
            ARRAY(SELECT oid FROM pg_constraint WHERE contypid = t.oid ORDER BY oid),
            ARRAY(SELECT oid FROM pg_cast WHERE castsource = t.oid AND oid >= 16384 ORDER BY oid))::text
          FROM pg_type t WHERE typname = wanted ORDER BY t.oid))
      FROM unnest(?::name[]) AS wanted""";

  private static final Set<String> ZONED_TYPES =
      Set.of(oidOf(SqlType.TIMESTAMPTZ), oidOf(SqlType.of(Kind.TIMETZ)));

  private record Type(String name, boolean pseudo) {}

  private static String oidOf(SqlType type) {
    return Integer.toString(PgType.of(type).oid());
  }

  @Override
  public Optional<SourceRoutine> resolve(Connection connection, SourceCall call)
      throws SQLException {
    SourceCall own = withOwnTypes(connection, call);
    String written = template(own, call.form(), asWritten(call));
    ParseTree found = ParseTree.onOwnPath(connection, overNulls(written, call)).orElse(null);
    if (found == null) {
      return Optional.empty();
    }
    List<PostgresFunction> functions = PostgresFunction.describe(connection, found.functions());
    List<Type> types =
        ResultSets.query(
            connection,
            TYPES,
            row -> new Type(row.getString(1), row.getBoolean(2)),
            array(found.types()));
    check(call, functions, types);
    IndirectCalls indirect = IndirectCalls.of(connection, found, call.arguments().size());
    check(call, indirect);
    checkPath(connection, call, found);
    String template = qualified(connection, own, found).orElse(written);
    ParseTree sent =
        ParseTree.asSent(connection, overNulls(template, call))
            .filter(tree -> tree.isPlain() && tree.resolvesAs(found))
            .filter(tree -> tree.functions().size() == functions.size())
            .orElseThrow(() -> refusal(call, "Accio cannot tell what it would run there"));
    Column result = catalog.value(connection, sent.type(), sent.modifier());
    List<String> names =
        Stream.of(
                Stream.of(call.name().substring(call.name().lastIndexOf('.') + 1)),
                functions.stream().map(PostgresFunction::name),
                indirect.functions().stream().map(PostgresFunction::name),
                types.stream().map(Type::name))
            .flatMap(each -> each)
            .toList();
    try (PreparedStatement statement = connection.prepareStatement(DEFINITIONS)) {
      statement.setString(1, array(names));
      return Optional.of(
          new SourceRoutine(
              catalog.source(),
              call,
              result.read().equals(Column.AS_IT_IS)
                  ? template
                  : Templates.compose(result.read(), "(" + template + ")"),
              result.type(),
              !Set.of(Form.ANY, Form.ALL, Form.ARRAY).contains(call.form())
                  && functions.stream().allMatch(PostgresFunction::strict),
              call.form() != Form.CAST
                  && (call.form() != Form.FUNCTION || sent.outerFunction().isPresent())
                  && functions.stream().allMatch(PostgresFunction::isTotal),
              !Collections.disjoint(indirect.types(), ZONED_TYPES)
                  || Stream.concat(functions.stream(), indirect.functions().stream())
                      .anyMatch(PostgresFunction::mayReadTheZone),
              Stream.concat(functions.stream(), indirect.functions().stream())
                  .allMatch(PostgresFunction::isImmutable),
              ResultSets.query(
                  connection,
                  ROW_TYPES,
                  row -> List.of(row.getString(1), row.getString(2)),
                  array(indirect.types())),
              definitions(statement.executeQuery())));
    }
  }

  @Override
  public boolean areUnchanged(Connection connection, Table table, List<SourceRoutine> routines)
      throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(PostgresCatalog.COLUMNS + "; " + DEFINITIONS)) {
      statement.setString(1, table.name());
      statement.setString(2, table.schema());
      statement.setString(
          3,
          array(routines.stream().flatMap(each -> each.definitions().keySet().stream()).toList()));
      statement.execute();
      boolean sameTable = catalog.isUnchanged(connection, table, statement.getResultSet());
      statement.getMoreResults();
      Set<Map.Entry<String, String>> now = definitions(statement.getResultSet()).entrySet();
      return sameTable
          && routines.stream().allMatch(each -> now.containsAll(each.definitions().entrySet()));
    }
  }

  private void check(SourceCall call, List<PostgresFunction> functions, List<Type> types) {
    for (PostgresFunction function : functions) {
      Optional<String> objection = function.objection();
      if (objection.isPresent()) {
        throw refusal(call, function.name() + " " + objection.get());
      }
    }
    for (Type type : types) {
      if (type.pseudo || PostgresFunction.isCatalogReference(type.name)) {
        throw refusal(call, "it involves the type " + type.name);
      }
    }
  }

  /** A user wrote these, so they may be stable, but nothing declares that they are. */
  private void check(SourceCall call, IndirectCalls indirect) {
    for (PostgresFunction function : indirect.functions()) {
      if (function.isVolatile() || function.code() == PostgresFunction.Code.UNTRUSTED) {
        throw refusal(
            call,
            "a default or a domain's check calls %s, which %s"
                .formatted(function.name(), function.objection().orElseThrow()));
      }
    }
  }

  private void checkPath(Connection connection, SourceCall call, ParseTree found)
      throws SQLException {
    Optional<SearchPathCheck.Reliance> reliance =
        SearchPathCheck.ofCall(connection, array(found.functions()));
    if (reliance.isPresent()) {
      throw refusal(call, reliance.get().problem()).withHint(reliance.get().hint());
    }
  }

  private AccioException refusal(SourceCall call, String reason) {
    return new AccioException(
            ErrorCode.UNSUPPORTED,
            "The %s is not sent to source %s: %s.".formatted(call, catalog.source(), reason))
        .withSource(catalog.source())
        .withHint("Put it in a view in the source, or use native_query.");
  }

  /** Our citext has no schema, so that it is one type in all sources. */
  private static SourceCall withOwnTypes(Connection connection, SourceCall call)
      throws SQLException {
    List<SqlType> arguments = new ArrayList<>();
    for (SqlType type : call.arguments()) {
      String suffix = type.kind() == Kind.ARRAY ? "[]" : "";
      List<String> names =
          type.scalar().kind() == Kind.CITEXT ? ResultSets.strings(connection, CITEXT) : List.of();
      arguments.add(names.isEmpty() ? type : SqlType.opaque(names.get(0) + suffix));
    }
    return new SourceCall(call.form(), call.name(), arguments);
  }

  /** The template with the full name of what the server found, if the form has a name. */
  private static Optional<String> qualified(Connection connection, SourceCall call, ParseTree tree)
      throws SQLException {
    Optional<String> operator = tree.outerOperator();
    Optional<String> function = tree.outerFunction();
    if (operator.isPresent()) {
      String name = ResultSets.strings(connection, OPERATOR_NAME, operator.get()).get(0);
      return Optional.of(template(call, call.form(), name));
    } else if (call.form() == Form.FUNCTION && function.isPresent()) {
      String name = ResultSets.strings(connection, FUNCTION_NAME, function.get()).get(0);
      return Optional.of(template(call, Form.FUNCTION, name));
    } else if (call.form() == Form.CAST
        || (call.form() == Form.FUNCTION && call.arguments().size() == 1)) {
      // A type's name serves as a function that casts to it.
      String name = ResultSets.strings(connection, TYPE_NAME, tree.type(), tree.modifier()).get(0);
      return Optional.of(template(call, Form.CAST, name));
    }
    return Optional.empty();
  }

  private static String asWritten(SourceCall call) {
    if (call.form() == Form.CAST) {
      return call.name();
    }
    int dot = call.name().lastIndexOf('.');
    String name = call.name().substring(dot + 1);
    return (dot < 0 ? "" : Identifiers.quoteIfNeeded(call.name().substring(0, dot)) + ".")
        + (call.form() == Form.FUNCTION ? Identifiers.quoteIfNeeded(name) : name);
  }

  /**
   * Each argument is cast to the type that the call was resolved for. A column may be of a domain,
   * for which the source could have another overload.
   */
  private static String template(SourceCall call, Form form, String sqlName) {
    String name = Templates.escape(sqlName);
    List<String> arguments =
        IntStream.range(0, call.arguments().size())
            .mapToObj(i -> argument(i, call.arguments().get(i)))
            .toList();
    List<String> later = arguments.stream().skip(1).toList();
    String operator = "OPERATOR(" + name + ") ";
    return switch (form) {
      case FUNCTION -> name + "(" + String.join(", ", arguments) + ")";
      case OPERATOR ->
          later.isEmpty()
              ? operator + arguments.get(0)
              : arguments.get(0) + " " + operator + later.get(0);
      case ANY, ALL -> arguments.get(0) + " " + operator + form + " (" + later.get(0) + ")";
      case CAST -> "CAST(" + arguments.get(0) + " AS " + name + ")";
      case SUBSCRIPT -> later.stream().collect(joining("][", "(" + arguments.get(0) + ")[", "]"));
      case ARRAY -> "ARRAY[" + String.join(", ", arguments) + "]";
    };
  }

  private static String argument(int position, SqlType type) {
    return type.kind() == Kind.UNKNOWN
        ? Templates.argument(position)
        : "CAST(%s AS %s)"
            .formatted(
                Templates.argument(position), Templates.escape(PostgresConstants.ownName(type)));
  }

  /** A NULL resolves as a quoted constant does, and no input function is run on it. */
  private static String overNulls(String template, SourceCall call) {
    return Templates.fill(
        template, Collections.nCopies(call.arguments().size(), "NULL").toArray(String[]::new));
  }

  private static Map<String, String> definitions(ResultSet rows) throws SQLException {
    Map<String, String> definitions = new HashMap<>();
    ResultSets.read(rows, row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(entry -> definitions.put(entry.getKey(), entry.getValue()));
    return definitions;
  }

  private static String array(Collection<String> items) {
    return TextForm.format(SqlType.arrayOf(SqlType.TEXT), items.stream().distinct().toList());
  }
}
