package io.accio.core.catalog;

import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import io.accio.catalog.TableEntry;
import io.accio.parse.Name;
import io.accio.source.Source;
import java.util.List;
import java.util.Optional;

/**
 * A source's catalog as one user sees it. What they may not read is not there. The source is asked
 * only about what they may read, so no answer can depend on anything else.
 */
record VisibleSource(Source source, Rights rights) {
  /** Read afresh. */
  List<String> schemas() {
    return rights.reads(name())
        ? source.schemas().stream().filter(schema -> rights.sees(name(), schema)).toList()
        : rights.grantedSchemas(name()).stream().sorted().toList();
  }

  /** The names that are worth a look. A granted table may have been dropped. */
  List<String> tables(String schema) {
    return rights.reads(name(), schema) ? source.tables(schema) : granted(schema);
  }

  List<String> recentTables(String schema) {
    return rights.reads(name(), schema) ? source.recentTables(schema) : granted(schema);
  }

  List<TableEntry> entries(String schema) {
    return rights.reads(name(), schema) || !granted(schema).isEmpty()
        ? source.entries(schema).stream().filter(each -> reads(schema, each.name())).toList()
        : List.of();
  }

  Optional<Table> table(String schema, String table) {
    return reads(schema, table) ? source.table(schema, table) : Optional.empty();
  }

  Optional<Table> currentTable(String schema, String table) {
    return reads(schema, table) ? source.currentTable(schema, table) : Optional.empty();
  }

  Optional<String> whyNoTable(String schema, String table) {
    return rights.reads(name(), schema) ? source.catalog().whyNoTable(table) : Optional.empty();
  }

  /** False if no schema can have such a table, which spares asking which is the default one. */
  boolean mayHave(Name table) {
    return rights.reads(name())
        || rights.grantedSchemas(name()).stream()
            .anyMatch(
                schema ->
                    rights.reads(name(), schema)
                        || table.isAmong(rights.grantedTables(name(), schema)));
  }

  /** The tables that grants name, in any schema. */
  List<String> granted() {
    return schemas().stream().flatMap(schema -> granted(schema).stream()).distinct().toList();
  }

  private List<String> granted(String schema) {
    return rights.grantedTables(name(), schema).stream().sorted().toList();
  }

  private boolean reads(String schema, String table) {
    return rights.reads(name(), schema, table);
  }

  private String name() {
    return source.name();
  }
}
