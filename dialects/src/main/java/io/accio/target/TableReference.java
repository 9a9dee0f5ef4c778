package io.accio.target;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;

/**
 * What a table's name in a stored query meant when the query was defined. It keeps that meaning
 * whatever the search path finds later, and when the table is renamed or gains columns.
 *
 * @param written the name as the query spells it, with any quotes
 * @param name the exact parts of the table's present name; one for a view or a local table
 * @param columns those that the table had then, which are what {@code *} means
 */
public record TableReference(String written, List<String> name, List<String> columns) {
  /** Whether it is to the view or local table of this name. */
  public boolean isTo(String own) {
    return name.equals(List.of(own));
  }

  /** The references once views or local tables have changed from the keys' names to the values. */
  public static List<TableReference> renamed(
      List<TableReference> references, Map<String, String> renames) {
    return references.stream()
        .map(
            each ->
                each.name.size() == 1 && renames.containsKey(each.name.get(0))
                    ? new TableReference(
                        each.written,
                        List.of(requireNonNull(renames.get(each.name.get(0)))),
                        each.columns)
                    : each)
        .toList();
  }
}
