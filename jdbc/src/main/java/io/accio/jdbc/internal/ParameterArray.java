package io.accio.jdbc.internal;

import java.sql.Array;
import org.jspecify.annotations.Nullable;

/**
 * Carries elements from {@code createArrayOf} to {@code setArray}. The query decides their type.
 */
final class ParameterArray extends JdbcObject<Array> {
  private final String typeName;
  private final @Nullable Object[] elements;

  ParameterArray(String typeName, @Nullable Object[] elements) {
    super(Array.class);
    this.typeName = typeName;
    this.elements = elements.clone();
  }

  public String getBaseTypeName() {
    return typeName;
  }

  public Object getArray() {
    return elements.clone();
  }

  public void free() {}
}
