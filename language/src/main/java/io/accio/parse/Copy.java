package io.accio.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** COPY, whose rows go to the client or come from it. */
public sealed interface Copy extends Statement {
  QueryText text();

  /** The columns after the table's name; none for all, and for a query. */
  List<Name> columns();

  List<Option> options();

  /**
   * An option, under the name that it has in parentheses. Its argument is a value, a list of
   * columns or {@code *} for all of them; it may have none.
   */
  record Option(String name, @Nullable String value, List<Name> columns, boolean all, int at) {}

  /** COPY TO. A table stands for the query that reads it. */
  record To(Statement query, List<Name> columns, List<Option> options, QueryText text)
      implements Copy {}

  /** COPY FROM. */
  record From(OwnName table, List<Name> columns, List<Option> options, QueryText text)
      implements Copy, Statement.RowChange {}
}
