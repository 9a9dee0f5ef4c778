package io.accio.engine.meaning.random;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A query or table whose columns are called c0, c1 and so on.
 *
 * @param chosen whether the database had a choice among equal values, and so among their spellings
 * @param ordered whether it ends with an ORDER BY of all its columns
 */
record Rows(String sql, List<Family> families, boolean chosen, boolean ordered) {
  /** Its columns, as a query that gives it this alias may use them. */
  List<Value> columns(String alias) {
    return IntStream.range(0, families.size())
        .mapToObj(i -> new Value(alias + ".c" + i, families.get(i)))
        .map(column -> chosen ? column.respelled() : column)
        .toList();
  }

  Rows with(String other) {
    return new Rows(other, families, chosen, ordered);
  }
}
