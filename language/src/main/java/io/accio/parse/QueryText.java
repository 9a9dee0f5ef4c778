package io.accio.parse;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.TextPosition;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The text of a query, which turns offsets into places that a user can find. */
public record QueryText(String sql) {
  /** An error that has its place in this text. */
  public AccioException error(ErrorCode code, int offset, String problem) {
    return new AccioException(code, problem).withPosition(position(offset));
  }

  /** Runs some work, and gives this place to any error that has none yet. */
  public <T> T at(int offset, Supplier<T> work) {
    try {
      return work.get();
    } catch (AccioException e) {
      boolean aboutTheText = e.code() != ErrorCode.SOURCE_FAILED && e.code() != ErrorCode.CANCELLED;
      throw aboutTheText && e.position().isEmpty() ? e.withPosition(position(offset)) : e;
    }
  }

  /** A column's default brings offsets from its CREATE TABLE into a shorter INSERT. */
  private @Nullable TextPosition position(int offset) {
    return offset > sql.length() ? null : TextPosition.of(shown(), offset);
  }

  /** The text as an error may quote it, which is without any password. */
  String shown() {
    return Secrets.blankedIn(sql);
  }
}
