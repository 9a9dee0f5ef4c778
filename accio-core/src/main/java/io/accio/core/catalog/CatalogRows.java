package io.accio.core.catalog;

import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Name;
import io.accio.setting.SearchPath;
import io.accio.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Tables and columns as rows of text, which SHOW TABLES, DESCRIBE and the shell all give. */
public final class CatalogRows {
  public static final List<String> TABLE_HEADINGS = List.of("source", "schema", "name", "kind");
  public static final List<String> COLUMN_HEADINGS = List.of("column", "type", "nullable", "key");

  private CatalogRows() {}

  /**
   * The tables of a source or one of its schemas. With none named, those that the search path
   * finds, or if it has no source, those of each source's default schema and Accio's own.
   */
  public static List<List<String>> tables(FederatedCatalog catalog, List<Name> place) {
    if (place.isEmpty()) {
      List<SourceSchema> schemas =
          catalog.sourcesOnPath().isEmpty()
              ? catalog.sources().names().stream()
                  .map(name -> new SourceSchema(catalog.sources().get(name), null))
                  .toList()
              : catalog.sourcesOnPath();
      List<List<String>> rows = new ArrayList<>();
      schemas.forEach(
          each -> rows.addAll(tables(catalog, each.source(), each.nameInSource(), NameFilter.ANY)));
      rows.addAll(ownTables(catalog, NameFilter.ANY));
      return rows;
    }
    Name first = place.get(0);
    if (place.size() > 2) {
      throw new AccioException(ErrorCode.SYNTAX, "Name a source, or a schema as source.schema.");
    } else if (place.size() == 1
        && first.text().equals(SearchPath.PUBLIC)
        && !catalog.isSource(first)) {
      return ownTables(catalog, NameFilter.ANY);
    }
    SourceSchema named =
        SourceSchema.named(first.text(), catalog.sources())
            .orElseGet(() -> new SourceSchema(catalog.source(first), null));
    Name schema =
        place.size() == 2 ? place.get(1) : new Name(named.nameInSource(), true, first.at());
    return tables(catalog, named.source(), catalog.schema(named.source(), schema), NameFilter.ANY);
  }

  public static List<List<String>> tables(
      FederatedCatalog catalog, Source source, String schema, NameFilter names) {
    return new CatalogSearch.Schema(source, schema, catalog.rights())
        .entries(names).stream()
            .map(table -> List.of(source.name(), schema, table.name(), words(table.form())))
            .toList();
  }

  /** Those that Accio holds, which have no source, and no schema unless they are temporary. */
  public static List<List<String>> ownTables(FederatedCatalog catalog, NameFilter names) {
    return catalog.local().listing().stream()
        .filter(table -> names.accepts(table.name()))
        .map(
            table ->
                List.of(
                    "",
                    table.schema(),
                    table.name(),
                    table.form() == Table.Form.TABLE ? "local table" : words(table.form())))
        .toList();
  }

  public static List<List<String>> columns(Table table) {
    return table.columns().stream()
        .map(
            column ->
                List.of(
                    column.name(),
                    column.type().toString(),
                    column.nullable() ? "" : "not null",
                    table.primaryKey().contains(column.name()) ? "primary" : ""))
        .toList();
  }

  private static String words(Table.Form form) {
    return form.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
