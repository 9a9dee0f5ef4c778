package io.accio.engine;

import java.util.List;
import org.apache.arrow.vector.FieldVector;

/**
 * Reads rows where they lie in Arrow vectors. Each value has the {@linkplain
 * io.accio.types.SqlType#stored stored form} of its type, so a free numeric keeps every digit.
 */
@FunctionalInterface
public interface StoredRowReader {
  /**
   * Takes as many rows as it likes, starting at {@code from} and ending before {@code to}. It must
   * not wait, as it keeps the result from being closed, nor use the vectors once it has returned.
   *
   * @return the row after the last one that it took
   */
  int read(List<FieldVector> vectors, int from, int to);
}
