package io.accio.core.bind;

import static java.util.stream.Collectors.joining;

import io.accio.catalog.CatalogLookup;
import io.accio.catalog.Column;
import io.accio.catalog.Rights;
import io.accio.catalog.SourceCall;
import io.accio.catalog.SourceRoutine;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.catalog.QualifiedName;
import io.accio.core.catalog.SourceSchema;
import io.accio.core.catalog.SystemRelation;
import io.accio.parse.Identifiers;
import io.accio.parse.Keywords;
import io.accio.parse.Name;
import io.accio.parse.QueryText;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.target.LocalTable;
import io.accio.target.LocalTables;
import io.accio.target.LocalView;
import io.accio.target.TableReference;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables that one statement names. Every mention of one gets the same description. */
final class TableResolver {
  private final FederatedCatalog catalog;
  private final LocalTables local;
  private final List<List<String>> localNames;
  private final Map<List<String>, Optional<LocalTable>> foundLocally;
  private final Set<Table> found;
  private final List<TableReference> earlier;
  private final Map<String, TableReference> references = new LinkedHashMap<>();
  private final Set<SourceRoutine> called;
  private boolean doubtful;

  TableResolver(FederatedCatalog catalog) {
    this.catalog = catalog;
    this.local = catalog.local();
    this.localNames = local.names();
    this.foundLocally = new HashMap<>();
    this.found = new LinkedHashSet<>();
    this.called = new HashSet<>();
    this.earlier = local.references();
  }

  /** For the query of a view that the other's statement reads. */
  TableResolver(TableResolver outer, LocalView view, QueryText text) {
    this.catalog = outer.catalog.forNamesIn(text).inside(view);
    this.local = catalog.local();
    // What has been found with one user's rights must not be found again with another's.
    boolean sameRights = local.equals(outer.local);
    this.localNames = sameRights ? outer.localNames : local.names();
    this.foundLocally = sameRights ? outer.foundLocally : new HashMap<>();
    this.found = outer.found;
    this.called = outer.called;
    this.earlier = view.references();
    this.doubtful = outer.doubtful;
  }

  int session() {
    return local.session();
  }

  /** What the names that have been bound mean, but for those inside views. */
  List<TableReference> references() {
    return List.copyOf(references.values());
  }

  /**
   * Notes what a name has turned out to mean.
   *
   * @return the columns that the query sees, which leave out any added since it was defined
   */
  List<String> refer(List<Name> written, List<String> name, List<String> columns) {
    List<String> seen =
        earlier(written)
            .map(reference -> reference.columns().stream().filter(columns::contains).toList())
            .orElse(columns);
    references.put(spelling(written), new TableReference(spelling(written), name, seen));
    return seen;
  }

  /** The names of the target's own tables that have no prefix. */
  List<String> unprefixedNames() {
    return localNames.stream().filter(name -> name.size() == 1).map(name -> name.get(0)).toList();
  }

  /**
   * The name with the prefix that the search path gives it, or gave it when the query was defined.
   */
  List<Name> qualify(List<Name> written) {
    // A view whose owner has lost a table must not turn to one that differs from it in case.
    boolean exact = !rights().isSuperuser();
    return earlier(written)
        .map(
            reference ->
                present(written, reference.name()).stream()
                    .map(
                        part ->
                            new Name(part, exact || !Keywords.isPlain(part), written.get(0).at()))
                    .toList())
        .orElseGet(() -> catalog.qualify(written, this::isOwn));
  }

  Optional<LocalView> findView(List<Name> parts) {
    if (parts.size() > 1) {
      return Optional.empty();
    }
    String name = parts.get(0).text();
    return local
        .findView(name)
        .or(
            () ->
                foundLocally.computeIfAbsent(List.of(name), local::find).isPresent()
                    ? Optional.empty()
                    : catalog
                        .among(parts, localNames)
                        .flatMap(exact -> local.findView(exact.get(0))));
  }

  /** The target's own table of this name, unless the name starts with a source's. */
  Optional<LocalTable> findLocal(List<Name> parts) {
    if (parts.size() > 1 && catalog.isSource(parts.get(0))) {
      return Optional.empty();
    }
    Function<List<String>, Optional<LocalTable>> exactly =
        name -> foundLocally.computeIfAbsent(name, local::find);
    return exactly
        .apply(parts.stream().map(Name::text).toList())
        .or(() -> catalog.among(parts, localNames).flatMap(exactly));
  }

  Optional<CatalogLookup> lookup() {
    return local.lookup();
  }

  Optional<SystemRelation> findSystem(List<Name> parts) {
    return catalog.system(parts);
  }

  Table find(List<Name> parts, Collection<String> withQueries) {
    Name name = parts.get(parts.size() - 1);
    Source source =
        catalog.sourceOf(
            parts, Stream.concat(withQueries.stream(), unprefixedNames().stream()).toList());
    Table table = recall(source, parts, name.text()::equals).orElseGet(() -> ask(source, parts));
    found.add(table);
    local.require(rights -> rights.reads(table.source(), table.schema(), table.name()));
    return local.asSeen(table);
  }

  Optional<SqlType> formerType(List<String> table, Column column) {
    return local.formerType(table, column);
  }

  /**
   * The enum that a cast names, if it is the type of a column of the tables found so far. A value
   * can then be cast to it anywhere, and not only in its source.
   */
  Optional<SqlType> enumNamed(String sql) {
    if (sql.endsWith("[]")) {
      return enumNamed(sql.substring(0, sql.length() - 2)).map(SqlType::arrayOf);
    }
    return enumSpelled(sql).or(() -> asInSource(sql).flatMap(this::enumSpelled));
  }

  /** The name that a type has in its source, from the one that {@code pg_type} lists. */
  private Optional<String> asInSource(String sql) {
    return QualifiedName.ifValid(sql)
        .filter(parts -> parts.size() == 2)
        .flatMap(
            parts ->
                SourceSchema.named(parts.get(0).text(), catalog.sources())
                    .filter(schema -> sources().contains(schema.source().name()))
                    .map(
                        schema ->
                            Stream.of(schema.nameInSource(), parts.get(1).text())
                                .map(Identifiers::quoteIfNeeded)
                                .collect(joining("."))));
  }

  private Optional<SqlType> enumSpelled(String sql) {
    List<SqlType> named =
        Stream.concat(
                found.stream().map(Table::columns),
                foundLocally.values().stream().flatMap(Optional::stream).map(LocalTable::columns))
            .flatMap(List::stream)
            .map(column -> column.type().scalar())
            .filter(type -> type.kind() == Kind.ENUM && ("." + type.name()).endsWith("." + sql))
            .distinct()
            .toList();
    if (named.size() > 1) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED, "The query's tables have several enums named " + sql + ".")
          .withHint("Name its schema, or compare the column with a plain string.");
    }
    return named.stream().findFirst();
  }

  Optional<Instant> transactionStart() {
    return local.transactionStart();
  }

  Rights rights() {
    return catalog.rights();
  }

  boolean readsHidden() {
    return local.readsHidden();
  }

  AccioException failureIn(LocalView view, AccioException failure) {
    return local.failureIn(view, failure);
  }

  /** Describes a query in a source's own SQL, which may read anything there. */
  Table nativeQuery(Name sourceName, String sql) {
    Source source = catalog.source(sourceName);
    String name = source.name();
    if (!rights().reads(name)) {
      throw needsWholeSource("native_query", name);
    }
    local.require(rights -> rights.reads(name));
    return source.nativeQuery(sql);
  }

  /** Empty for one that is read only by way of a view, and is hidden from the user. */
  Optional<Source> sourceNamed(String name) {
    return catalog.sources().find(name);
  }

  /**
   * The sources of the tables found so far. A WITH query may come before any table, and then has
   * those that the text seems to name.
   */
  List<String> sources() {
    QueryText text = catalog.text();
    if (!found.isEmpty() || text == null) {
      return found.stream().map(Table::source).distinct().toList();
    }
    return catalog.sources().names().stream()
        .filter(
            name ->
                Pattern.compile("(?i)\\b" + Pattern.quote(name) + "\"?\\.")
                    .matcher(text.sql())
                    .find())
        .toList();
  }

  Optional<SourceRoutine> routine(Source source, SourceCall call) {
    Optional<SourceRoutine> resolved = resolve(source, call).filter(rights()::sees);
    resolved.ifPresent(
        routine -> {
          called.add(routine);
          if (!rights().calls(routine)) {
            throw needsWholeSource("The " + routine + ", which is not immutable,", source.name());
          }
          local.require(rights -> rights.calls(routine));
        });
    return resolved;
  }

  /** Makes the next binding read its tables' descriptions from their sources. */
  void forgetAll() {
    doubtful = true;
    Sources sources = catalog.configured();
    called.forEach(routine -> sources.get(routine.source()).forgetRoutine(routine));
    found.forEach(table -> sources.get(table.source()).forget(table));
  }

  /** Why a call is never sent may tell of a table's row type. */
  private Optional<SourceRoutine> resolve(Source source, SourceCall call) {
    try {
      return source.routine(call);
    } catch (AccioException e) {
      if (rights().reads(source.name()) || !e.sqlState().startsWith("42")) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static AccioException needsWholeSource(String what, String source) {
    return new AccioException(
            ErrorCode.NOT_ALLOWED,
            "%s may read any table of %s, and so takes the right to read them all."
                .formatted(what, source))
        .withSource(source)
        .withHint("Ask for SELECT ON SOURCE " + source + ", or for a view that calls it.");
  }

  /** Only the source can tell that no table is spelled exactly so, unless it is out of reach. */
  private Table ask(Source source, List<Name> parts) {
    Name name = parts.get(parts.size() - 1);
    try {
      return catalog.table(source, parts);
    } catch (AccioException e) {
      if (e.code() != ErrorCode.SOURCE_FAILED || name.quoted()) {
        throw e;
      }
      return recall(source, parts, name.text()::equalsIgnoreCase).orElseThrow(() -> e);
    }
  }

  private Optional<Table> recall(Source source, List<Name> parts, Predicate<String> name) {
    return doubtful
        ? Optional.empty()
        : local.recall(source.name(), parts.size() == 2 ? null : parts.get(1).text(), name);
  }

  /** Every name may be a temporary table's, so for that only the list is consulted. */
  private boolean isOwn(List<Name> parts) {
    return FederatedCatalog.isTemporary(parts)
        ? catalog.among(parts, localNames).isPresent()
        : findView(parts).isPresent() || findLocal(parts).isPresent();
  }

  /**
   * A name that gave no schema follows its source's default one, which on MariaDB is the database
   * in the URL. Otherwise a view would go on reading the database that its source has left.
   */
  private List<String> present(List<Name> written, List<String> meant) {
    if (meant.size() < 3 || written.size() == 3) {
      return meant;
    }
    List<String> prefixes =
        written.size() == 2 ? List.of(written.get(0).text()) : catalog.path().schemas();
    boolean inDefault =
        prefixes.stream().anyMatch(meant.get(0)::equalsIgnoreCase)
            && prefixes.stream().noneMatch((meant.get(0) + "." + meant.get(1))::equalsIgnoreCase);
    return inDefault ? List.of(meant.get(0), meant.get(2)) : meant;
  }

  private Optional<TableReference> earlier(List<Name> written) {
    return earlier.stream()
        .filter(reference -> reference.written().equals(spelling(written)))
        .findFirst();
  }

  private static String spelling(List<Name> parts) {
    return parts.stream()
        .map(part -> part.quoted() ? Keywords.quote(part.text()) : part.text())
        .collect(joining("."));
  }
}
