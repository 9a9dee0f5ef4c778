package io.accio.jdbc.internal;

import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.Source;
import io.accio.source.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds schemas and tables, and asks only the sources and reads only the tables that match. */
record CatalogSearch(Sources sources, Consumer<String> warnings) {
  record Schema(Source source, String name) {
    List<String> tableNames(NameFilter filter) {
      return source.tables(name).stream().filter(filter::accepts).sorted().toList();
    }
  }

  /**
   * A source that is down fails a search in it alone, and leaves a search of all with a warning.
   */
  List<Schema> schemas(@Nullable String catalog, NameFilter filter) {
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

  List<Table> tables(@Nullable String catalog, NameFilter schemaFilter, NameFilter tableFilter) {
    List<Table> found = new ArrayList<>();
    for (Schema schema : schemas(catalog, schemaFilter)) {
      String only = tableFilter.only();
      for (String name : only == null ? schema.tableNames(tableFilter) : List.of(only)) {
        schema.source().table(schema.name(), name).ifPresent(found::add);
      }
    }
    return found;
  }
}
