package io.accio.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.SourceConfig;
import io.accio.dialect.Dialect;
import java.net.SocketTimeoutException;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Converts a driver's exceptions to ours, which name the source and never contain its password. */
final class SourceErrors {
  private static final List<Pattern> PASSWORDS_IN_URLS =
      List.of(
          Pattern.compile("(?i)(?:password|pwd|secret|token)\\w*=([^&]+)"),
          Pattern.compile("(?i)(?:password|pwd|secret|token)\\w*=([^&;]+)"),
          Pattern.compile("//[^/:@]*:([^@]+)@"),
          Pattern.compile(":[^/:@]+/([^/@]+)@"));

  /** A server quotes a mistyped URL's settings as a name, which it may cut off in mid-password. */
  private static final Pattern AFTER_KEYWORD = Pattern.compile("(?i)(?<=password=)[^\\s\"'&]+");

  private final SourceConfig config;
  private final Dialect dialect;
  private final List<Pattern> passwords = new ArrayList<>();

  SourceErrors(SourceConfig config, Dialect dialect) {
    this.config = config;
    this.dialect = dialect;
    PASSWORDS_IN_URLS.stream()
        .flatMap(place -> place.matcher(config.url()).results())
        .map(found -> found.group(1))
        .forEach(
            written -> {
              hide(written);
              hide(decoded(written));
            });
    if (config.password() != null) {
      hide(config.password());
    }
    passwords.add(AFTER_KEYWORD);
  }

  AccioException translate(SQLException failure) {
    return timedOut(failure)
        ? own(ErrorCode.SOURCE_FAILED, "Source %s sent nothing for %s seconds.")
            .withHint("If it is at work and not hung, raise its timeoutSeconds.")
        : exception(dialect.errorCode(failure), "Source %s failed: %s", failure);
  }

  AccioException busy() {
    return own(ErrorCode.OUT_OF_RESOURCES, "No connection to source %s came free in %s seconds.")
        .withHint(
            "Close the results that you have finished with, or raise its maxConnections or timeoutSeconds.");
  }

  /** With this code, a query that has given no row yet is planned again. */
  AccioException reconfigured() {
    return own(ErrorCode.STALE_PLAN, "Source %s was changed or removed in the configuration.")
        .withHint("Run the statement again.");
  }

  AccioException unreachable(SQLException failure) {
    return timedOut(failure)
        ? own(ErrorCode.SOURCE_FAILED, "Cannot connect to source %s: it did not answer in time.")
            .withHint("Check the server and the network.")
        : exception(ErrorCode.SOURCE_FAILED, "Cannot connect to source %s: %s", failure);
  }

  /** The format is given the source's name and its timeout. */
  private AccioException own(ErrorCode code, String format) {
    return new AccioException(code, format.formatted(config.name(), config.timeout().toSeconds()))
        .withSource(config.name());
  }

  private static boolean timedOut(SQLException failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(SocketTimeoutException.class::isInstance);
  }

  private AccioException exception(ErrorCode code, String format, SQLException failure) {
    String reason = dialect.reason(failure);
    return new AccioException(
            code,
            format.formatted(config.name(), redact(reason)),
            reveals(failure) ? null : failure)
        .withSource(config.name());
  }

  /** A driver's exceptions may refer to each other in a circle. */
  private boolean reveals(Throwable failure) {
    return Streams.stream(Traverser.forGraph(SourceErrors::related).breadthFirst(failure))
        .map(each -> String.valueOf(each.getMessage()))
        .anyMatch(message -> !redact(message).equals(message));
  }

  private static List<Throwable> related(Throwable failure) {
    List<Throwable> related = new ArrayList<>(Arrays.asList(failure.getSuppressed()));
    if (failure instanceof SQLException chain && chain.getNextException() != null) {
      related.add(chain.getNextException());
    }
    if (failure.getCause() != null) {
      related.add(failure.getCause());
    }
    return related;
  }

  private String redact(String message) {
    String redacted = message;
    for (Pattern password : passwords) {
      redacted = password.matcher(redacted).replaceAll("***");
    }
    return redacted;
  }

  /** Starring a short password out of the middle of other words would only spell it out. */
  private void hide(String password) {
    if (!password.isEmpty()) {
      passwords.add(
          Pattern.compile("(?<!\\p{Alnum})" + Pattern.quote(password) + "(?!\\p{Alnum})"));
    }
  }

  private static String decoded(String password) {
    try {
      return URLDecoder.decode(password, UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return password;
    }
  }
}
