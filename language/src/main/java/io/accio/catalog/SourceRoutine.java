package io.accio.catalog;

import io.accio.types.SqlType;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What a source has made of a {@link SourceCall}. Only that source can compute it.
 *
 * @param template the source's SQL for it, in which {@code {0}} and so on stand for the arguments
 * @param strict whether any NULL argument gives NULL
 * @param total whether it is taken to raise no error, whatever its arguments
 * @param zoned whether its result may depend on the time zone of the source's session
 * @param immutable whether all that it runs is declared so, and is therefore taken to read no table
 * @param rowTypes the schema and name of each table whose row type it involves
 * @param definitions for each name that it involves, what the source's catalog had under it
 */
public record SourceRoutine(
    String source,
    SourceCall call,
    String template,
    SqlType result,
    boolean strict,
    boolean total,
    boolean zoned,
    boolean immutable,
    List<List<String>> rowTypes,
    Map<String, String> definitions)
    implements Serializable {
  public SourceRoutine {
    rowTypes = List.copyOf(rowTypes);
    definitions = Map.copyOf(definitions);
  }

  @Override
  public String toString() {
    return call.toString();
  }
}
