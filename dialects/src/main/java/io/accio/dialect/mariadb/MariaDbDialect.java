package io.accio.dialect.mariadb;

import com.google.common.base.Throwables;
import io.accio.catalog.Catalog;
import io.accio.config.ErrorCode;
import io.accio.config.SourceConfig;
import io.accio.dialect.Checkup;
import io.accio.dialect.Dialect;
import io.accio.dialect.JdbcDriver;
import io.accio.dialect.SessionControl;
import io.accio.dialect.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** MariaDB 10.4 and later. All of its SQL is also meant for MySQL 8. */
public class MariaDbDialect implements Dialect {
  private static final JdbcDriver DRIVER = new JdbcDriver("org.mariadb.jdbc.Driver");
  private static final Syntax SYNTAX = new MariaDbSyntax();
  private static final int QUERY_INTERRUPTED = 1317;

  private static final Pattern LOOPBACK_WITHOUT_TLS_OPTION =
      Pattern.compile(
          "jdbc:\\w+://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?([/?](?!.*(?i:ssl)).*)?");

  private static final Map<String, String> DRIVER_SETTINGS =
      Map.of(
          "connectionAttributes", "program_name:" + APPLICATION_NAME,
          "defaultFetchSize", "4096",
          "tinyInt1isBit", "false",
          "yearIsDateType", "false",
          "allowLocalInfile", "false");

  private static final List<String> SETUP =
      List.of(
          "SET SESSION sql_mode = ''",
          "SET SESSION TRANSACTION READ ONLY",
          "SET NAMES utf8mb4",
          "SET SESSION collation_connection = IF(VERSION() LIKE '%%MariaDB%%', '%s', '%s')"
              .formatted(MariaDbCatalog.MARIADB_COLLATION, MariaDbCatalog.MYSQL_COLLATION),
          "SET SESSION time_zone = '+00:00', sql_auto_is_null = 0,"
              + " sql_select_limit = 18446744073709551615, net_write_timeout = 3600,"
              + " max_sort_length = "
              + MariaDbSyntax.SORTED_BYTES
              // MariaDB's cache gives one outer row another's answer if the two collate as equal.
              + " /*M! , optimizer_switch = 'subquery_cache=off' */");

  @Override
  public String name() {
    return "mariadb";
  }

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:" + name() + ":");
  }

  @Override
  public void check(SourceConfig config) {
    JdbcDriver.refuseMisplacedLogin(config);
    DRIVER.check(config, url(config));
  }

  @Override
  public Connection connect(SourceConfig config) throws SQLException {
    Map<String, String> settings = new HashMap<>(DRIVER_SETTINGS);
    settings.put("connectTimeout", Long.toString(config.loginTimeout().toMillis()));
    settings.put("socketTimeout", Long.toString(config.timeout().toMillis()));
    // The driver insists on TLS, which a server on this machine seldom has and does not need.
    if (LOOPBACK_WITHOUT_TLS_OPTION.matcher(config.url()).matches()) {
      settings.put("sslMode", "disable");
    }
    return DRIVER.connect(config, url(config), settings);
  }

  @Override
  public SessionControl control(SourceConfig config, Connection connection) throws SQLException {
    return new MariaDbSession(this, config, connection);
  }

  @Override
  public boolean cancelTakesASession() {
    return true;
  }

  @Override
  public List<String> setup() {
    return SETUP;
  }

  @Override
  public Checkup checkup(SourceConfig config) {
    return new MariaDbCheckup(config);
  }

  @Override
  public Catalog catalog(SourceConfig config) {
    return new MariaDbCatalog(config.name(), SYNTAX, new MariaDbDefinitions());
  }

  @Override
  public Syntax syntax() {
    return SYNTAX;
  }

  @Override
  public String reason(SQLException failure) {
    if (exceedsTheHeap(failure)) {
      return "it sent a row larger than a quarter of Java's heap. Give Java a larger one with -Xmx.";
    }
    return Dialect.super
        .reason(failure)
        .replaceFirst("^\\(conn=-?\\d+\\) ", "")
        .replaceFirst(
            ".*'" + MariaDbColumn.NO_LABEL + "',(.*?)\\)*'$",
            "the enum $1 holds none of its labels. Correct it, or filter its row out.");
  }

  @Override
  public ErrorCode errorCode(SQLException failure) {
    if (exceedsTheHeap(failure)) {
      return ErrorCode.OUT_OF_RESOURCES;
    }
    return failure.getErrorCode() == QUERY_INTERRUPTED
        ? ErrorCode.CANCELLED
        : Dialect.super.errorCode(failure);
  }

  /** The driver's own limit on a row, unless the URL sets another. */
  private static boolean exceedsTheHeap(SQLException failure) {
    return String.valueOf(Throwables.getRootCause(failure).getMessage())
        .startsWith("received packet size");
  }

  private static String url(SourceConfig config) {
    return config.url().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
  }
}
