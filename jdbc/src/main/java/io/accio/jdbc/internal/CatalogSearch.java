package io.accio.jdbc.internal;

import io.accio.catalog.TableEntry;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.Accio;
import io.accio.engine.RelationInfo;
import io.accio.source.Source;
import io.accio.source.Sources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds schemas and tables, and asks only the sources and reads only the tables that match. */
record CatalogSearch(Accio accio, Consumer<String> warnings) {
  record Schema(Source source, String name) {
    List<TableEntry> entries(NameFilter filter) {
      return source.entries(name).stream()
          .filter(entry -> filter.accepts(entry.name()))
          .sorted(Comparator.comparing(TableEntry::name))
          .toList();
    }
  }

  /**
   * A source that is down fails a search in it alone, and leaves a search of all with a warning.
   */
  List<Schema> schemas(@Nullable String catalog, NameFilter filter) {
    Sources sources = accio.rewriter().sources();
    List<Schema> found = new ArrayList<>();
    for (String name :
        sources.names().stream().filter(NameFilter.exactly(catalog)::accepts).toList()) {
      Source source = sources.get(name);
      try {
        source.schemas().stream()
            .filter(filter::accepts)
            .sorted()
            .forEach(schema -> found.add(new Schema(source, schema)));
      } catch (AccioException e) {
        if (catalog != null || e.code() != ErrorCode.SOURCE_FAILED) {
          throw e;
        }
        warnings.accept("The listing leaves out source " + name + ". " + e.getMessage());
      }
    }
    return found;
  }

  /** Materialized views and local tables, which have neither a catalog nor a schema. */
  List<RelationInfo> local(
      @Nullable String catalog, NameFilter schemaFilter, NameFilter tableFilter) {
    return NameFilter.exactly(catalog).accepts("") && schemaFilter.accepts("")
        ? accio.relations().stream().filter(each -> tableFilter.accepts(each.name())).toList()
        : List.of();
  }

  /** Read afresh, as a tool asks again just when it thinks that something has changed. */
  List<FoundTable> tables(
      @Nullable String catalog, NameFilter schemaFilter, NameFilter tableFilter) {
    List<FoundTable> found = new ArrayList<>();
    local(catalog, schemaFilter, tableFilter)
        .forEach(each -> found.add(new FoundTable.Local(each)));
    for (Schema schema : schemas(catalog, schemaFilter)) {
      String only = tableFilter.only();
      List<String> names =
          only == null
              ? schema.entries(tableFilter).stream().map(TableEntry::name).toList()
              : List.of(only);
      for (String name : names) {
        try {
          schema
              .source()
              .currentTable(schema.name(), name)
              .ifPresent(table -> found.add(new FoundTable.InSource(schema.source(), table)));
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
