package io.accio.config;

import java.util.List;

/**
 * The engine that exported plans are for. It has no bearing on queries that Accio runs itself.
 *
 * @param tables those that it already holds
 */
public record TargetConfig(String name, List<DeclaredTable> tables) {
  public static final TargetConfig DEFAULT = new TargetConfig("duckdb", List.of());

  public TargetConfig {
    tables = List.copyOf(tables);
  }

  static TargetConfig read(Section file) {
    // The prototype wrote PostgreSQL's SQL for DuckDB.
    String name =
        file.get("dialect")
            .map(Setting::word)
            .filter(word -> !word.isEmpty() && !word.equals("postgres"))
            .orElse(DEFAULT.name);
    List<Setting> tables = file.get("schema").map(Setting::members).orElse(List.of());
    return new TargetConfig(name, tables.stream().map(TargetConfig::table).toList());
  }

  private static DeclaredTable table(Setting table) {
    List<String> name = List.of(table.key().split("\\.", -1));
    if (table.shape() != Setting.Shape.OBJECT) {
      return new DeclaredTable(
          name,
          table.items().stream().map(item -> new DeclaredTable.Field(item.text(), null)).toList(),
          DeclaredTable.USUAL_ROWS);
    }
    if (table.members().stream().noneMatch(member -> member.shape() == Setting.Shape.OBJECT)) {
      throw table
          .place()
          .failure("A table needs its columns, as in {\"columns\": {\"id\": \"integer\"}}.");
    }
    Section keys = new Section(table, List.of("columns", "rows"));
    long rows =
        keys.get("rows").map(count -> count.count(Long.MAX_VALUE)).orElse(DeclaredTable.USUAL_ROWS);
    return new DeclaredTable(
        name,
        keys.get("columns").map(Setting::members).orElse(List.of()).stream()
            .map(column -> new DeclaredTable.Field(column.key(), column.text()))
            .toList(),
        rows);
  }
}
