package io.accio.store;

import io.accio.catalog.Column;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.types.CatalogTypes;
import io.accio.types.SqlType;
import java.util.List;

/** A column of a relation, by the name that users know. */
public record NamedColumn(String name, SqlType type) {
  public static List<NamedColumn> of(List<Column> columns) {
    return columns.stream().map(column -> new NamedColumn(column.name(), column.type())).toList();
  }

  /** For a table or a materialized view, in which an object's name would go out of date. */
  public static NamedColumn stored(String name, SqlType type) {
    if (CatalogTypes.namesObjects(type)) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "Storing the column %s of type %s is not supported.".formatted(name, type))
          .withHint("Use oid or text.");
    }
    return new NamedColumn(name, type);
  }

  public static List<String> names(List<NamedColumn> fields) {
    return fields.stream().map(NamedColumn::name).toList();
  }

  public static List<SqlType> types(List<NamedColumn> fields) {
    return fields.stream().map(NamedColumn::type).toList();
  }
}
