package io.accio.workload;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A table whose definition every database that we load can read as it is. */
public record TableDefinition(String name, List<Column> columns, List<String> primaryKey) {
  /**
   * One column.
   *
   * @param type with any constraint: {@code char(10) NOT NULL}
   */
  public record Column(String name, String type) {}

  public TableDefinition {
    columns = List.copyOf(columns);
    primaryKey = List.copyOf(primaryKey);
  }

  String create() {
    return "CREATE TABLE " + name + " (" + columnList() + ", " + keyConstraint() + ")";
  }

  String createWithoutKey() {
    return "CREATE TABLE " + name + " (" + columnList() + ")";
  }

  String addKey() {
    return "ALTER TABLE " + name + " ADD " + keyConstraint();
  }

  private String columnList() {
    return columns.stream().map(column -> column.name + " " + column.type).collect(joining(", "));
  }

  private String keyConstraint() {
    return "PRIMARY KEY (" + String.join(", ", primaryKey) + ")";
  }
}
