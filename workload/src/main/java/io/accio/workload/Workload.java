package io.accio.workload;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A benchmark's tables, their rows and its queries. */
public interface Workload {
  /** Tells this data from any other, and is fit to name a folder: {@code tpch-0.01}. */
  String name();

  List<TableDefinition> tables();

  /** A table's rows, the same on every pass, with each value as PostgreSQL reads it from text. */
  Iterable<List<@Nullable String>> rows(String table);

  /** A file for PostgreSQL to read instead of {@link #rows}: CSV with backslash as its escape. */
  default Optional<Path> csvFile(String table) {
    return Optional.empty();
  }

  List<BenchmarkQuery> queries();

  /** For each named layout, the tables in each source after the first, which has the rest. */
  Map<String, List<List<String>>> namedLayouts();

  default List<String> sources() {
    return List.of(Layout.FIRST_SOURCE, Layout.SECOND_SOURCE);
  }

  /**
   * The statements that make the indexes and settings without which PostgreSQL is too slow to be
   * the judge.
   */
  List<String> referenceIndexes();

  default List<String> tableNames() {
    return tables().stream().map(TableDefinition::name).toList();
  }

  /** A named layout such as {@code b}, or {@code random:SEED}, over its {@link #sources}. */
  default Layout layout(String name) {
    return Layout.named(name, this);
  }
}
