package io.accio.config;

/** The kinds of failure, each with the SQLSTATE that JDBC clients see. */
public enum ErrorCode {
  CONFIGURATION("F0000"),
  SYNTAX("42601"),
  UNKNOWN_TABLE("42P01"),
  UNKNOWN_COLUMN("42703"),
  UNKNOWN_FUNCTION("42883"),
  AMBIGUOUS_NAME("42702"),
  TYPE_MISMATCH("42804"),
  GROUPING("42803"),
  DUPLICATE_NAME("42710"),
  /** A view was named where a local table is needed, or the other way round. */
  WRONG_KIND("42809"),
  DEPENDED_ON("2BP01"),
  IN_TRANSACTION("25001"),
  DUPLICATE_KEY("23505"),
  NULL_VALUE("23502"),
  TOO_LONG("22001"),
  /** A view cannot be kept right at present. */
  NOT_CURRENT("55000"),
  /** Another process holds the store, or another transaction the local tables. */
  IN_USE("55006"),
  /** A subscriber asks for changes that are no longer kept. */
  NOT_RETAINED("72000"),
  NOT_ALLOWED("42501"),
  /** Not 0A000, on which connection pools throw the connection away. */
  UNSUPPORTED("42000"),
  TOO_LARGE("54000"),
  INVALID_VALUE("22000"),
  OUT_OF_RANGE("22003"),
  DIVISION_BY_ZERO("22012"),
  MORE_THAN_ONE_ROW("21000"),
  /** Not class 08: a source's outage is not a broken connection to Accio. */
  SOURCE_FAILED("58000"),
  /** A table changed between planning and reading. */
  STALE_PLAN("40001"),
  OUT_OF_RESOURCES("53000"),
  CANCELLED("57014"),
  INTERNAL("XX000");

  private final String sqlState;

  ErrorCode(String sqlState) {
    this.sqlState = sqlState;
  }

  public String sqlState() {
    return sqlState;
  }
}
