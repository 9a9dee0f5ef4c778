package io.accio.setting;

import com.google.common.base.Ascii;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.util.stream.Stream;

/** What a transaction sees of the changes that others commit while it runs. */
public enum IsolationLevel {
  /** As in PostgreSQL, no different from the next. */
  READ_UNCOMMITTED,
  READ_COMMITTED,
  REPEATABLE_READ;

  static IsolationLevel named(String setting, String name) {
    if (name.equalsIgnoreCase("serializable")) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED, "SERIALIZABLE is not supported as a " + setting + ".")
          .withHint("REPEATABLE READ reads one snapshot of each source.");
    }
    return Stream.of(values())
        .filter(level -> level.toString().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new AccioException(
                        ErrorCode.INVALID_ARGUMENT, "There is no isolation level " + name + ".")
                    .withHint("Choose 'read committed' or 'repeatable read'."));
  }

  /** As SHOW gives it. */
  @Override
  public String toString() {
    return Ascii.toLowerCase(name()).replace('_', ' ');
  }
}
