package io.accio.catalog;

import java.io.Serializable;
import java.util.List;

/**
 * What the SQL of a computed column relies on.
 *
 * @param inputs the columns of its table that it reads
 * @param routines those of the source's own that it calls
 */
public record Computation(List<Column> inputs, List<SourceRoutine> routines)
    implements Serializable {
  public Computation {
    inputs = List.copyOf(inputs);
    routines = List.copyOf(routines);
  }
}
