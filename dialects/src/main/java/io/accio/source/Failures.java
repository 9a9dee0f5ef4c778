package io.accio.source;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.SourceConfig;
import io.accio.dialect.Dialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Turns a driver's exceptions into ours, which name the source and never hold its password. */
final class Failures {
  private static final List<Pattern> PASSWORDS_IN_URLS =
      List.of(
          Pattern.compile("(?i)(?:password|pwd|secret|token)\\w*=([^&;]+)"),
          Pattern.compile("//[^/:@]*:([^@]+)@"),
          Pattern.compile(":[^/:@]+/([^/@]+)@"));

  private final SourceConfig config;
  private final Dialect dialect;
  private final List<Pattern> passwords = new ArrayList<>();

  Failures(SourceConfig config, Dialect dialect) {
    this.config = config;
    this.dialect = dialect;
    for (Pattern place : PASSWORDS_IN_URLS) {
      place.matcher(config.url()).results().forEach(found -> passwords.add(word(found.group(1))));
    }
    if (config.password() != null && !config.password().isEmpty()) {
      passwords.add(word(config.password()));
    }
  }

  AccioException translate(SQLException failure) {
    return exception(dialect.errorCode(failure), "Source %s failed: %s", failure);
  }

  AccioException unreachable(SQLException failure) {
    return exception(ErrorCode.SOURCE_FAILED, "Cannot connect to source %s: %s", failure);
  }

  private AccioException exception(ErrorCode code, String format, SQLException failure) {
    String reason = dialect.reason(failure);
    return new AccioException(
        code, format.formatted(config.name(), redact(reason)), reveals(failure) ? null : failure);
  }

  private boolean reveals(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    return !redact(message).equals(message)
        || (failure.getCause() != null && reveals(failure.getCause()));
  }

  private String redact(String message) {
    String redacted = message;
    for (Pattern password : passwords) {
      redacted = password.matcher(redacted).replaceAll("***");
    }
    return redacted;
  }

  /** Starring a short password out of the middle of other words would only spell it out. */
  private static Pattern word(String password) {
    return Pattern.compile("(?<!\\p{Alnum})" + Pattern.quote(password) + "(?!\\p{Alnum})");
  }
}
