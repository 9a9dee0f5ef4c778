package io.accio.target;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that were computed while a query was planned. Whoever runs the plan stores them first, with
 * every value as text. Unlike a list, they are equal only to themselves.
 */
public final class ComputedRows {
  private final List<List<@Nullable String>> rows;

  public ComputedRows(List<List<@Nullable String>> rows) {
    this.rows = rows;
  }

  /** Each value in its canonical form. */
  public List<List<@Nullable String>> texts() {
    return rows;
  }
}
