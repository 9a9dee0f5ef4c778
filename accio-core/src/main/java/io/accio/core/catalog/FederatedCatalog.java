package io.accio.core.catalog;

import static java.util.stream.Collectors.joining;

import io.accio.catalog.CatalogLookup;
import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Identifiers;
import io.accio.parse.Name;
import io.accio.parse.QueryText;
import io.accio.setting.SearchPath;
import io.accio.setting.Settings;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.target.LocalTables;
import io.accio.target.LocalView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds sources, schemas and tables by their names as typed. An unquoted name also finds one that
 * differs only in case, if there is no exact one. What the user has no right on is not there: not
 * in a listing, an error or a hint.
 *
 * @param configured all sources, of which the user sees only {@link #sources}
 * @param local the tables that the target engine holds
 * @param path where a table with no prefix is looked for
 * @param text the statement that the names are in, if errors are to point there
 */
public record FederatedCatalog(
    Sources configured, LocalTables local, SearchPath path, @Nullable QueryText text) {
  /** The one database that clients see, whose name may go before a schema's. */
  public static final String DATABASE = CatalogLookup.DATABASE;

  private static final int TABLES_SHOWN = 10;

  public FederatedCatalog(Sources sources, LocalTables local) {
    this(sources, local, Settings.DEFAULT.get(Settings.SEARCH_PATH), null);
  }

  public FederatedCatalog forNamesIn(QueryText statement) {
    return new FederatedCatalog(configured, local, path, statement);
  }

  /** With the search path of these settings. */
  public FederatedCatalog under(Settings settings) {
    return new FederatedCatalog(configured, local, settings.get(Settings.SEARCH_PATH), text);
  }

  /** For a view's query. */
  public FederatedCatalog inside(LocalView view) {
    return new FederatedCatalog(configured, local.inside(view), path, text);
  }

  public Rights rights() {
    return local.rights();
  }

  /** Those that the user may know of. */
  public Sources sources() {
    Rights rights = rights();
    return rights.isSuperuser() ? configured : configured.only(rights::sees);
  }

  /** The sources' schemas that are on the search path, in its order. */
  public List<SourceSchema> sourcesOnPath() {
    return path.schemas().stream()
        .filter(schema -> !schema.equals(SearchPath.PUBLIC))
        .flatMap(schema -> SourceSchema.named(schema, sources()).stream())
        .toList();
  }

  /**
   * Spells out a table's name: with its source if it is a source's, and with no {@code public} if
   * it is one of the target's own. A name that nothing has stays as it is.
   *
   * @param isOwn whether the target holds a table of such a name
   */
  public List<Name> qualify(List<Name> parts, Predicate<List<Name>> isOwn) {
    Name first = parts.get(0);
    if (parts.size() == 1) {
      return searchPath(first, isOwn);
    } else if (parts.size() == 3 && first.text().equals(DATABASE) && !isSource(first)) {
      return qualify(parts.subList(1, 3), isOwn);
    } else if (parts.size() > 2 || isSource(first) || isOwn.test(parts)) {
      return parts;
    } else if (first.text().equals(SearchPath.PUBLIC)) {
      return parts.subList(1, 2);
    }
    return SourceSchema.named(first.text(), sources())
        .filter(schema -> schema.schema() != null)
        .map(schema -> schema.qualify(parts.get(1)))
        .orElse(parts);
  }

  /** An exact match anywhere on the path goes before one in another case. */
  private List<Name> searchPath(Name name, Predicate<List<Name>> isOwn) {
    for (Name spelling :
        Stream.of(new Name(name.text(), true, name.at()), name).distinct().toList()) {
      for (String entry : path.searched()) {
        Optional<List<Name>> found =
            switch (entry) {
              case SearchPath.PUBLIC -> Optional.of(List.of(spelling)).filter(isOwn);
              case SearchPath.TEMPORARY ->
                  Optional.of(List.of(new Name(entry, true, name.at()), spelling)).filter(isOwn);
              default ->
                  SourceSchema.named(entry, sources())
                      .filter(schema -> schema.has(spelling, local))
                      .map(schema -> schema.qualify(spelling))
                      .or(
                          () ->
                              Optional.of(List.of(new Name(entry, true, name.at()), spelling))
                                  .filter(
                                      parts ->
                                          local.hasSystemTables() && system(parts).isPresent()));
            };
        if (found.isPresent()) {
          return found.get();
        }
      }
    }
    return List.of(name);
  }

  /**
   * The system table or view of this name, which has its schema. A source of that name hides it.
   */
  public Optional<SystemRelation> system(List<Name> parts) {
    Optional<SystemRelation> found =
        SystemRelation.named(parts.stream().map(Name::text).toList())
            .filter(relation -> !isSource(parts.get(0)));
    if (found.isPresent() && !local.hasSystemTables()) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED, found.get() + " can be read only in a query that a session runs.");
    }
    return found;
  }

  /** For listings, which tell {@code warnings} what they have had to leave out. */
  public CatalogSearch search(Consumer<String> warnings) {
    return new CatalogSearch(this, warnings);
  }

  public static boolean isTemporary(List<Name> parts) {
    return parts.size() == 2 && parts.get(0).text().equals(SearchPath.TEMPORARY);
  }

  public boolean isSource(Name name) {
    return name.isAmong(sources().names());
  }

  public Source source(Name name) {
    List<String> names = sources().names();
    return sources()
        .get(
            oneOf(name, names)
                .orElseThrow(
                    () ->
                        unknown(name, "source " + name)
                            .withHint(name.didYouMean(names))
                            .withHint(sourceList())));
  }

  public String schema(Source source, Name name) {
    List<String> schemas = visible(source).schemas();
    return oneOf(name, schemas)
        .orElseThrow(
            () ->
                unknown(name, "schema " + name + " in " + source.name())
                    .withSource(source.name())
                    .withHint(name.didYouMean(schemas)));
  }

  /** A source's table, or one of the views and local tables that listings show. */
  public FoundTable table(List<Name> written) {
    List<Name> parts = qualify(written, name -> listed(name).isPresent());
    Optional<Table> own = listed(parts).or(() -> system(parts).map(SystemRelation::describe));
    if (own.isPresent()) {
      return new FoundTable(null, own.get());
    }
    Source source =
        sourceOf(
            parts,
            parts.size() == 1 ? local.listing().stream().map(Table::name).toList() : List.of());
    return new FoundTable(source, table(source, parts));
  }

  /**
   * The source that a table's name starts with.
   *
   * @param unprefixed the names to suggest for one that has no source
   */
  public Source sourceOf(List<Name> parts, List<String> unprefixed) {
    if (isTemporary(parts)) {
      throw unknown(parts.get(1), "temporary table " + parts.get(1));
    } else if (parts.size() == 2
        && SearchPath.SYSTEM_SCHEMAS.contains(parts.get(0).text())
        && !isSource(parts.get(0))) {
      List<String> known =
          SystemRelation.in(parts.get(0).text()).stream().map(each -> each.name().get(1)).toList();
      throw unknown(parts.get(1), "table " + parts.get(1) + " in " + parts.get(0))
          .withHint(parts.get(1).didYouMean(known));
    } else if (parts.size() == 2 || parts.size() == 3) {
      return source(parts.get(0));
    }
    Name name = parts.get(parts.size() - 1);
    if (parts.size() == 1 && !sourcesOnPath().isEmpty()) {
      List<String> near = new ArrayList<>(unprefixed);
      sourcesOnPath().forEach(schema -> near.addAll(schema.recentTables(rights())));
      throw unknown(name, "table " + name)
          .withHint("The search path is " + path + ".")
          .withHint(name.didYouMean(near));
    }
    // To find which of several sources has it, an error would have to ask them all.
    List<String> names = sources().names();
    String example = names.size() == 1 ? ", such as " + names.get(0) + "." + name : "";
    throw unknown(parts.get(0), "table " + parts.stream().map(Name::toString).collect(joining(".")))
        .withHint("Name one as source.table or source.schema.table" + example + ".")
        .withHint(sourceList())
        .withHint(name.didYouMean(unprefixed));
  }

  /** Lists names only once the exact one has failed, as a source may have very many. */
  public Table table(Source source, List<Name> parts) {
    VisibleSource visible = visible(source);
    Name name = parts.get(parts.size() - 1);
    if (parts.size() == 2 && !visible.mayHave(name)) {
      throw unknown(name, "table " + name + " in " + source.name())
          .withSource(source.name())
          .withHint(nearOrSome(name, visible.granted()));
    }

    String schema = parts.size() == 2 ? source.defaultSchema() : parts.get(1).text();
    return visible.table(schema, name.text()).orElseGet(() -> inAnyCase(source, parts));
  }

  /** Which of some names, each in parts, a name means. */
  public Optional<List<String>> among(List<Name> parts, List<List<String>> names) {
    List<List<String>> left = names.stream().filter(name -> name.size() == parts.size()).toList();
    for (int i = 0; i < parts.size(); i++) {
      int part = i;
      Optional<String> spelling =
          oneOf(parts.get(i), left.stream().map(name -> name.get(part)).distinct().toList());
      left = left.stream().filter(name -> spelling.equals(Optional.of(name.get(part)))).toList();
    }
    return left.stream().findFirst();
  }

  /** One of the target's own tables, of which only the temporary ones have a schema. */
  private Optional<Table> listed(List<Name> parts) {
    List<Table> own = parts.size() == 1 || isTemporary(parts) ? local.listing() : List.of();
    List<List<String>> names =
        own.stream()
            .map(
                table ->
                    table.schema().isEmpty()
                        ? List.of(table.name())
                        : List.of(table.schema(), table.name()))
            .toList();
    return among(parts, names).map(name -> own.get(names.indexOf(name)));
  }

  private Table inAnyCase(Source source, List<Name> parts) {
    Name name = parts.get(parts.size() - 1);
    String schema = parts.size() == 2 ? source.defaultSchema() : schema(source, parts.get(1));
    VisibleSource visible = visible(source);
    List<String> recent = name.among(visible.recentTables(schema), Function.identity());
    Optional<Table> known =
        recent.size() == 1 ? visible.table(schema, recent.get(0)) : Optional.empty();
    if (known.isPresent()) {
      return known.get();
    }
    List<String> tables = visible.tables(schema);
    String place = source.name() + (parts.size() == 2 ? "" : "." + schema);
    return oneOf(name, tables)
        .flatMap(exact -> visible.table(schema, exact))
        .orElseThrow(
            () ->
                unknown(name, "table " + name + " in " + place)
                    .withSource(source.name())
                    .withHint(
                        visible
                            .whyNoTable(schema, name.text())
                            .orElseGet(() -> nearOrSome(name, tables)))
                    .withHint(parts.size() == 2 ? otherSchemas(source, name) : ""));
  }

  private static String nearOrSome(Name name, List<String> tables) {
    String suggestion = name.didYouMean(tables);
    if (!suggestion.isEmpty() || tables.isEmpty()) {
      return suggestion;
    }
    return "It has: "
        + tables.stream().limit(TABLES_SHOWN).map(Identifiers::quoteIfNeeded).collect(joining(", "))
        + (tables.size() > TABLES_SHOWN
            ? " and " + (tables.size() - TABLES_SHOWN) + " more."
            : ".");
  }

  private String otherSchemas(Source source, Name name) {
    return visible(source).schemas().size() < 2
        ? ""
        : "A table outside the schema %s is named %s.SCHEMA.%s."
            .formatted(source.defaultSchema(), source.name(), name);
  }

  private VisibleSource visible(Source source) {
    return new VisibleSource(source, rights());
  }

  private String sourceList() {
    return sources().names().isEmpty()
        ? rights().isSuperuser() ? "No source is configured." : "You have no rights on any source."
        : "The sources are: " + String.join(", ", sources().names()) + ".";
  }

  private Optional<String> oneOf(Name name, List<String> candidates) {
    return text == null ? name.oneOf(candidates) : text.at(name.at(), () -> name.oneOf(candidates));
  }

  private AccioException unknown(Name name, String what) {
    String problem = "There is no " + what + ".";
    return text == null
        ? new AccioException(ErrorCode.UNKNOWN_TABLE, problem)
        : text.error(ErrorCode.UNKNOWN_TABLE, name.at(), problem);
  }
}
