package io.accio.config;

import java.util.stream.Stream;

/** The kinds of failure, each with the SQLSTATE that PostgreSQL gives it and JDBC clients see. */
public enum ErrorCode {
  CONFIGURATION("F0000"),
  SYNTAX("42601"),
  UNKNOWN_SCHEMA("3F000"),
  UNKNOWN_TABLE("42P01"),
  UNKNOWN_COLUMN("42703"),
  UNKNOWN_FUNCTION("42883"),
  UNKNOWN_PARAMETER("42P02"),
  UNKNOWN_OBJECT("42704"),
  AMBIGUOUS_NAME("42702"),
  AMBIGUOUS_FUNCTION("42725"),
  INVALID_NAME("42602"),
  DUPLICATE_ALIAS("42712"),
  DUPLICATE_COLUMN("42701"),
  INVALID_COLUMN_REFERENCE("42P10"),
  TYPE_MISMATCH("42804"),
  CANNOT_CAST("42846"),
  INDETERMINATE_TYPE("42P18"),
  COLLATION_MISMATCH("42P21"),
  INDETERMINATE_COLLATION("42P22"),
  GROUPING("42803"),
  WINDOWING("42P20"),
  DUPLICATE_NAME("42710"),
  DUPLICATE_TABLE("42P07"),
  /** A name is that of another kind of relation or function than is needed there. */
  WRONG_KIND("42809"),
  INVALID_DEFINITION("42P16"),
  DUPLICATE_PREPARED("42P05"),
  UNKNOWN_PREPARED("26000"),
  DEPENDED_ON("2BP01"),
  IN_TRANSACTION("25001"),
  READ_ONLY("25006"),
  NO_TRANSACTION("25P01"),
  FAILED_TRANSACTION("25P02"),
  UNKNOWN_SAVEPOINT("3B001"),
  LOCK_TIMEOUT("55P03"),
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
  INVALID_GRANT("0LP01"),
  /** A warning that a role still has what was revoked. */
  NOT_REVOKED("01006"),
  INCOMPLETE("01000"),
  RESERVED_NAME("42939"),
  /** Not 0A000, on which connection pools throw the connection away. */
  UNSUPPORTED("42000"),
  TOO_LARGE("54000"),
  /** A bad value that no more specific code describes. */
  INVALID_VALUE("22000"),
  LENGTH_MISMATCH("22026"),
  INVALID_TEXT("22P02"),
  INVALID_BINARY("22P03"),
  BAD_COPY_FORMAT("22P04"),
  INVALID_ZONE_OFFSET("22009"),
  INVALID_DATETIME("22007"),
  INVALID_ARGUMENT("22023"),
  NULL_ARGUMENT("22004"),
  NEGATIVE_LENGTH("22011"),
  INVALID_ESCAPE("22025"),
  INVALID_REGEX("2201B"),
  INVALID_LOGARITHM("2201E"),
  INVALID_POWER("2201F"),
  INVALID_BUCKETS("2201G"),
  INVALID_NTH_VALUE("22016"),
  INVALID_FRAME_OFFSET("22013"),
  NEGATIVE_LIMIT("2201W"),
  NEGATIVE_OFFSET("2201X"),
  ARRAY_DIMENSIONS("2202E"),
  DATETIME_OUT_OF_RANGE("22008"),
  OUT_OF_RANGE("22003"),
  DIVISION_BY_ZERO("22012"),
  INVALID_JSON_SUBSCRIPT("22033"),
  JSON_ITEM_NOT_NUMERIC("22036"),
  JSON_ITEM_NOT_SINGLE("22038"),
  JSON_ARRAY_NOT_FOUND("22039"),
  JSON_MEMBER_NOT_FOUND("2203A"),
  JSON_NUMBER_NOT_FOUND("2203B"),
  JSON_OBJECT_NOT_FOUND("2203C"),
  MORE_THAN_ONE_ROW("21000"),
  /** Not class 08: a source's outage is not a broken connection to Accio. */
  SOURCE_FAILED("58000"),
  /** A table changed between planning and reading. */
  STALE_PLAN("40001"),
  /** A transaction can no longer be shown what it has seen, so only a new one can succeed. */
  SERIALIZATION("40001"),
  IDLE_IN_TRANSACTION("25P03"),
  OUT_OF_RESOURCES("53000"),
  CANCELLED("57014"),
  /** The session was ended by an administrator, or because the server stops. */
  TERMINATED("57P01"),
  PROTOCOL_VIOLATION("08P01"),
  CONNECTION_LOST("08006"),
  INVALID_AUTHORIZATION("28000"),
  INVALID_PASSWORD("28P01"),
  UNKNOWN_DATABASE("3D000"),
  TOO_MANY_CONNECTIONS("53300"),
  UNKNOWN_CURSOR("34000"),
  DUPLICATE_CURSOR("42P03"),
  INVALID_ENCODING("22021"),
  INTERNAL("XX000");

  private final String sqlState;

  ErrorCode(String sqlState) {
    this.sqlState = sqlState;
  }

  public String sqlState() {
    return sqlState;
  }

  /** What the server's clients are told, who expect PostgreSQL's own code for a missing feature. */
  public String sqlStateOnTheWire() {
    return this == UNSUPPORTED ? "0A000" : sqlState;
  }

  /** Whether a value is at fault, and not the query's form or a source's health. */
  public boolean isDataException() {
    return sqlState.startsWith("22");
  }

  /** The code for a SQLSTATE of class 22 that a database gave. */
  public static ErrorCode ofDataException(String sqlState) {
    return Stream.of(values())
        .filter(code -> code.sqlState.equals(sqlState))
        .findFirst()
        .orElse(INVALID_VALUE);
  }
}
