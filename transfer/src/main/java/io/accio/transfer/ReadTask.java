package io.accio.transfer;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a reader needs to run one statement, in this process or another.
 *
 * @param snapshot what {@link Reader.Transaction#join} takes; null when the snapshot cannot be
 *     shared
 */
public record ReadTask(
    String source, String sql, @Nullable String snapshot, List<ReadColumn> columns, Form form)
    implements Serializable {

  /** What the statement is, which decides how it may be sent. */
  public enum Form {
    WHOLE,
    /** One of the statements of a split read. */
    PARTITION,
    /** It holds text that a user wrote in the source's own SQL. */
    NATIVE
  }

  public ReadTask {
    columns = List.copyOf(columns);
  }
}
