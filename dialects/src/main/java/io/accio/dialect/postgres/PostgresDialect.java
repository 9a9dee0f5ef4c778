package io.accio.dialect.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.catalog.Catalog;
import io.accio.config.ErrorCode;
import io.accio.config.SourceConfig;
import io.accio.dialect.Checkup;
import io.accio.dialect.Dialect;
import io.accio.dialect.JdbcDriver;
import io.accio.dialect.SessionControl;
import io.accio.dialect.Syntax;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** PostgreSQL 14 and later. */
public final class PostgresDialect implements Dialect {
  /** Lets a user's own SQL find what it would in any other session, until the transaction ends. */
  public static final String USE_OWN_SEARCH_PATH = "SET LOCAL search_path TO DEFAULT";

  private static final int OLDEST_VERSION = 14;
  private static final JdbcDriver DRIVER = new JdbcDriver("org.postgresql.Driver");
  private static final Syntax SYNTAX = new PostgresSyntax();
  private static final Pattern PASSWORD_OPTION =
      Pattern.compile("(?<=[?&])((?:ssl)?password)=([^&]*)&?");
  private static final Map<String, String> DRIVER_SETTINGS =
      Map.of(
          "ApplicationName",
          APPLICATION_NAME,
          "assumeMinServerVersion",
          "12",
          "tcpKeepAlive",
          "true");

  /**
   * Puts the account's own schemas after {@code pg_catalog}, for the functions that views and
   * policies call. A closer overload wins from anywhere on the path, so a schema stays out if it
   * adds one to a built-in name for built-in types, whose identifiers are below 16384. An operator
   * on two texts, such as those of {@code pg_trgm}, is never closer than the one that we mean.
   */
  private static final String ADD_OWN_SCHEMAS =
      """
      SELECT set_config('search_path', \
      concat_ws(', ', 'pg_catalog', string_agg(quote_ident(nspname), ', ' ORDER BY place)), false) \
      FROM (SELECT set_config('search_path', NULL, true), current_schemas(false) AS path) own, \
      unnest(path) WITH ORDINALITY AS listed (name, place) JOIN pg_namespace n ON nspname = name \
      WHERE nspname <> 'pg_catalog' AND n.oid NOT IN (\
      SELECT pronamespace FROM pg_proc f WHERE oid >= 16384 AND 16384 > ALL (proargtypes) \
      AND (SELECT bool_and(proargtypes <> f.proargtypes) FROM pg_proc \
      WHERE proname = f.proname AND oid < 16384) \
      UNION ALL \
      SELECT oprnamespace FROM pg_operator o WHERE oid >= 16384 AND greatest(oprleft, oprright) < 16384 \
      AND (oprleft, oprright) <> ('text'::regtype, 'text'::regtype) \
      AND (SELECT bool_and((oprleft, oprright) <> (o.oprleft, o.oprright)) FROM pg_operator \
      WHERE oprname = o.oprname AND oid < 16384))""";

  private static final List<String> SETUP =
      List.of(
          "SET search_path = pg_catalog",
          ADD_OWN_SCHEMAS,
          "SET default_transaction_read_only = on",
          "SET TimeZone = 'UTC'",
          "SET DateStyle = 'ISO, MDY'",
          "SET IntervalStyle = postgres",
          "SET extra_float_digits = 3",
          "SET bytea_output = hex",
          "SET standard_conforming_strings = on",
          "SET array_nulls = on",
          "SET transform_null_equals = off",
          "SET lc_numeric = 'C'",
          "SET lc_time = 'C'",
          // Compiling costs more than it saves in queries that mostly scan and send.
          "SET jit = off");

  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:postgresql:");
  }

  @Override
  public void check(SourceConfig config) {
    JdbcDriver.refuseMisplacedLogin(config);
    // The driver logs a URL that it cannot parse, password and all, so it sees none of the options.
    DRIVER.check(config, config.url().replaceFirst("\\?.*", ""));
  }

  @Override
  public Connection connect(SourceConfig config) throws SQLException {
    Map<String, String> settings = new HashMap<>(DRIVER_SETTINGS);
    String loginSeconds = Long.toString(config.loginTimeout().toSeconds());
    settings.put("connectTimeout", loginSeconds);
    settings.put("socketTimeout", loginSeconds);
    Connection connection =
        DRIVER.connect(config, withoutPasswords(config.url(), settings), settings);
    connection.setNetworkTimeout(Runnable::run, (int) config.timeout().toMillis());
    Optional<String> obstacle =
        obstacle(
            connection.getMetaData().getDatabaseMajorVersion(),
            connection.unwrap(PGConnection.class).getParameterStatus("server_encoding"));
    if (obstacle.isPresent()) {
      connection.close();
      throw new SQLException(
          obstacle.get() + ". Set \"dialect\": \"generic\" to read it with less pushdown.");
    }
    return connection;
  }

  /** Moves passwords from the URL, which the driver logs, into the settings, which it does not. */
  private static String withoutPasswords(String url, Map<String, String> settings)
      throws SQLException {
    Matcher options = PASSWORD_OPTION.matcher(url);
    try {
      while (options.find()) {
        settings.put(options.group(1), URLDecoder.decode(options.group(2), UTF_8));
      }
    } catch (IllegalArgumentException quotingThePassword) {
      throw new SQLException("the password in its url has a stray %. Write it as %25.");
    }
    return options.replaceAll("");
  }

  @Override
  public SessionControl control(SourceConfig config, Connection connection) throws SQLException {
    return new PostgresSession(connection);
  }

  /** Why such a server would not give our SQL our meaning, if it would not. */
  static Optional<String> obstacle(int version, @Nullable String encoding) {
    if (version < OLDEST_VERSION) {
      return Optional.of(
          "it is PostgreSQL %s, and the postgres dialect needs %s or later"
              .formatted(version, OLDEST_VERSION));
    }
    if (!"UTF8".equals(encoding)) {
      return Optional.of(
          "its encoding is %s, in which text does not sort and measure as in UTF8"
              .formatted(encoding));
    }
    return Optional.empty();
  }

  /** NaN or an infinity in a cast to an integer counts there as a missing feature. */
  @Override
  public ErrorCode errorCode(SQLException failure) {
    return "0A000".equals(failure.getSQLState()) && reason(failure).startsWith("cannot convert")
        ? ErrorCode.INVALID_VALUE
        : Dialect.super.errorCode(failure);
  }

  @Override
  public List<String> setup() {
    return SETUP;
  }

  @Override
  public Checkup checkup(SourceConfig config) {
    return new PostgresCheckup(config);
  }

  @Override
  public Catalog catalog(SourceConfig config) {
    return new PostgresCatalog(config.name(), SYNTAX);
  }

  @Override
  public Syntax syntax() {
    return SYNTAX;
  }

  @Override
  public String reason(SQLException failure) {
    // The position is in SQL that we wrote.
    return Dialect.super.reason(failure).replaceAll("^(ERROR|FATAL): |\\s+Position: \\d+", "");
  }
}
