package io.accio.source.generic;

import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.TableDetails.Attribute;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Adds what JDBC's metadata says of each column: NOT NULL, its default and its comment. */
final class GenericDetails extends DetailReader {
  GenericDetails(GenericCatalog catalog) {
    super(catalog);
  }

  @Override
  protected List<Attribute> attributes(Connection connection, Table table) throws SQLException {
    Map<String, GenericDeclarations.Declared> declared =
        new GenericDeclarations().columns(connection, table);
    List<Attribute> attributes = new ArrayList<>();
    for (Column column : table.columns()) {
      GenericDeclarations.Declared own =
          declared.getOrDefault(column.name(), new GenericDeclarations.Declared(false, null, null));
      Attribute attribute = Attribute.of(column, own.defaultValue(), own.comment());
      attributes.add(own.notNull() ? attribute.required() : attribute);
    }
    return attributes;
  }
}
