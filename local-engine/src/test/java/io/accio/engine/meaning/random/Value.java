package io.accio.engine.meaning.random;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An expression whose value, down to its spelling, the query determines. */
record Value(String sql, Family family) {
  private static final Pattern COLUMN = Pattern.compile("\\w+\\.\\w+");

  static List<Value> both(List<Value> some, List<Value> others) {
    return Stream.concat(some.stream(), others.stream()).toList();
  }

  boolean isColumn() {
    return COLUMN.matcher(sql).matches();
  }

  Value respelled() {
    return new Value(family.respelled(sql), family);
  }
}
