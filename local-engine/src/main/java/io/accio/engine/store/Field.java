package io.accio.engine.store;

import io.accio.catalog.Column;
import io.accio.types.SqlType;
import java.util.List;

/** A column of a relation, by the name that users know. */
public record Field(String name, SqlType type) {
  public static List<Field> of(List<Column> columns) {
    return columns.stream().map(column -> new Field(column.name(), column.type())).toList();
  }

  public static List<String> names(List<Field> fields) {
    return fields.stream().map(Field::name).toList();
  }

  public static List<SqlType> types(List<Field> fields) {
    return fields.stream().map(Field::type).toList();
  }
}
