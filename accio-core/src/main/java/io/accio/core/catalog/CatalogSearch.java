package io.accio.core.catalog;

import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.catalog.TableEntry;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.Source;
import io.accio.source.Sources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lists schemas and tables. It asks only the sources and reads only the tables that match, and
 * reads them afresh, as a tool asks again just when it thinks that something has changed.
 *
 * <p>A source's name is exact, and null stands for all. A source that is down fails a search in it
 * alone, and leaves a search of all with a warning.
 */
public record CatalogSearch(FederatedCatalog catalog, Consumer<String> warnings) {
  /** One schema of a source, as a user sees it. */
  public record Schema(Source source, String name, Rights rights) {
    /** In the order of their names. */
    public List<TableEntry> entries(NameFilter filter) {
      return new VisibleSource(source, rights)
          .entries(name).stream()
              .filter(entry -> filter.accepts(entry.name()))
              .sorted(Comparator.comparing(TableEntry::name))
              .toList();
    }
  }

  /** Gathers what each source has to show. */
  public <T> List<T> inSources(@Nullable String only, Function<Source, List<T>> listing) {
    Sources sources = catalog.sources();
    List<T> found = new ArrayList<>();
    for (String name :
        sources.names().stream().filter(NameFilter.exactly(only)::accepts).toList()) {
      try {
        found.addAll(listing.apply(sources.get(name)));
      } catch (AccioException e) {
        if (only != null || e.code() == ErrorCode.CANCELLED) {
          throw e;
        }
        warnings.accept("The listing leaves out source " + name + ". " + e.getMessage());
      }
    }
    return found;
  }

  public List<Schema> schemas(@Nullable String sourceName, NameFilter filter) {
    return inSources(
        sourceName,
        source ->
            new VisibleSource(source, catalog.rights())
                .schemas().stream()
                    .filter(filter::accepts)
                    .sorted()
                    .map(schema -> new Schema(source, schema, catalog.rights()))
                    .toList());
  }

  /** Materialized views and local tables, which have neither a source nor a schema. */
  public List<Table> local(@Nullable String sourceName, NameFilter schemas, NameFilter tables) {
    return NameFilter.exactly(sourceName).accepts("") && schemas.accepts("")
        ? catalog.local().listing().stream().filter(each -> tables.accepts(each.name())).toList()
        : List.of();
  }

  public List<FoundTable> tables(
      @Nullable String sourceName, NameFilter schemas, NameFilter tables) {
    List<FoundTable> found = new ArrayList<>();
    local(sourceName, schemas, tables).forEach(each -> found.add(new FoundTable(null, each)));
    for (Schema schema : schemas(sourceName, schemas)) {
      String only = tables.only();
      List<String> names =
          only == null
              ? schema.entries(tables).stream().map(TableEntry::name).toList()
              : List.of(only);
      for (String name : names) {
        try {
          new VisibleSource(schema.source(), catalog.rights())
              .currentTable(schema.name(), name)
              .ifPresent(table -> found.add(new FoundTable(schema.source(), table)));
        } catch (AccioException e) {
          // One broken view or file must not hide all the others.
          if (names.size() == 1 || e.code() == ErrorCode.CANCELLED) {
            throw e;
          }
          // This fails in its turn if it is the whole source that has broken.
          schema.source().schemas();
          warnings.accept("The listing leaves out table " + name + ". " + e.getMessage());
        }
      }
    }
    return found;
  }
}
