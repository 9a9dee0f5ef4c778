package io.accio.engine;

import io.accio.config.ErrorCode;
import io.accio.setting.Settings;

/**
 * What the user should know of a statement that has worked.
 *
 * @param message in sentences
 */
public record Notice(Severity severity, String sqlState, String message) {
  /** As PostgreSQL names them. */
  public enum Severity {
    NOTICE,
    WARNING
  }

  static Notice of(String message) {
    return new Notice(Severity.NOTICE, "00000", message);
  }

  static Notice warning(ErrorCode code, String message) {
    return new Notice(Severity.WARNING, code.sqlState(), message);
  }

  boolean isShownUnder(Settings settings) {
    return switch (settings.get(Settings.CLIENT_MIN_MESSAGES)) {
      case "error" -> false;
      case "warning" -> severity == Severity.WARNING;
      default -> true;
    };
  }
}
