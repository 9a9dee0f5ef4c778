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
