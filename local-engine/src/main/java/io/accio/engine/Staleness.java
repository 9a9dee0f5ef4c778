package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.types.Interval;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.time.Duration;

/** The values of {@code max_staleness}. */
final class Staleness {
  private static final Duration ANY = Duration.ofMillis(Long.MAX_VALUE);

  private Staleness() {}

  static Duration parse(String value) {
    if (value.equalsIgnoreCase("infinity")) {
      return ANY;
    }
    // An interval would take a bare number for seconds, and PostgreSQL's settings for milliseconds.
    if (!value.matches("\\s*[\\d.]*[1-9][\\d.]*\\s*")) {
      try {
        double millis = ((Interval) TextForm.parse(SqlType.INTERVAL, value)).millis();
        if (millis >= 0) {
          return Duration.ofMillis((long) millis);
        }
      } catch (AccioException e) {
        throw invalid();
      }
    }
    throw invalid();
  }

  private static AccioException invalid() {
    return new AccioException(
        ErrorCode.INVALID_VALUE,
        "max_staleness must be a length of time with its unit, such as '10 min', or 0 or 'infinity'.");
  }
}
