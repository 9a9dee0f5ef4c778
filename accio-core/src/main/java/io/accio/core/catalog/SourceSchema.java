package io.accio.core.catalog;

import io.accio.catalog.Rights;
import io.accio.parse.Name;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.target.LocalTables;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source's schema, which one name stands for: {@code shop} for the default one of that source,
 * and {@code "shop.sales"} for any.
 *
 * @param schema null for the default one, which only the source can name
 */
public record SourceSchema(Source source, @Nullable String schema) {
  /** Asks no source, so the schema may turn out not to exist. */
  public static Optional<SourceSchema> named(String name, Sources sources) {
    for (int end = name.length(); end > 0; end = name.lastIndexOf('.', end - 1)) {
      String schema = end == name.length() ? null : name.substring(end + 1);
      Optional<String> source = new Name(name.substring(0, end), false, 0).oneOf(sources.names());
      if (source.isPresent()) {
        return Optional.of(new SourceSchema(sources.get(source.get()), schema));
      }
    }
    return Optional.empty();
  }

  /** What its source calls it. */
  public String nameInSource() {
    return schema == null ? source.defaultSchema() : schema;
  }

  /** The name in full of a table in it. */
  List<Name> qualify(Name table) {
    return Stream.concat(
            Stream.concat(Stream.of(source.name()), Stream.ofNullable(schema))
                .map(part -> new Name(part, true, table.at())),
            Stream.of(table))
        .toList();
  }

  /** Whether it has a table that this names. A copy that may stand in for one spares the source. */
  boolean has(Name table, LocalTables copies) {
    VisibleSource visible = new VisibleSource(source, copies.rights());
    if (!visible.mayHave(table)) {
      return false;
    } else if (table.quoted()) {
      return copies.recall(source.name(), schema, table.text()::equals).isPresent()
          || visible.table(nameInSource(), table.text()).isPresent();
    }
    return table.isAmong(visible.recentTables(nameInSource()))
        || table.isAmong(visible.tables(nameInSource()));
  }

  /** Names to suggest. */
  List<String> recentTables(Rights rights) {
    VisibleSource visible = new VisibleSource(source, rights);
    return schema == null && !rights.reads(source.name())
        ? visible.granted()
        : visible.recentTables(nameInSource());
  }

  @Override
  public String toString() {
    return source.name() + (schema == null ? "" : "." + schema);
  }
}
