package io.accio.types;

/** A type without its modifiers. The numbers are listed so that each converts to the later ones. */
public enum Kind {
  BOOLEAN("boolean"),
  SMALLINT("smallint"),
  INTEGER("integer"),
  BIGINT("bigint"),
  NUMERIC("numeric"),
  REAL("real"),
  DOUBLE("double precision"),
  /** Both {@code text} and {@code varchar(n)}. */
  TEXT("text"),
  /** Blank-padded text. Values carry their padding. */
  CHAR("character"),
  ENUM("enum"),
  BYTEA("bytea"),
  UUID("uuid"),
  JSON("json"),
  JSONB("jsonb"),
  DATE("date"),
  TIMESTAMP("timestamp"),
  TIMESTAMPTZ("timestamptz"),
  TIME("time"),
  INTERVAL("interval"),
  CITEXT("citext"),
  RANGE("anyrange"),
  INET("inet"),
  CIDR("cidr"),
  MACADDR("macaddr"),
  MONEY("money"),
  TIMETZ("timetz"),
  BIT("bit"),
  VARBIT("varbit"),
  BYTE_CHAR("\"char\""),
  /** An unsigned number of 32 bits that only identifies: an {@code oid} or an {@code xid}. */
  OID("oid"),
  /** {@code regclass} and its kin: an oid that is shown as its object's name. */
  REG("regclass"),
  /** {@code int2vector} and {@code oidvector}. */
  VECTOR("oidvector"),
  ARRAY("array"),
  /** A composite value, a table's whole row, or {@code ROW(…)}. */
  ROW("record"),
  JSONPATH("jsonpath"),
  /**
   * Text that is compared by a {@link Collation} of ICU's. Its element is the plain string type.
   */
  COLLATED("text"),
  /** Any type that Accio does not know. Its values are held as their text, and only passed on. */
  OPAQUE("opaque"),
  /** A quoted literal, NULL or parameter whose context has not yet given it a type. */
  UNKNOWN("unknown");

  private final String sqlName;

  Kind(String sqlName) {
    this.sqlName = sqlName;
  }

  public String sqlName() {
    return sqlName;
  }

  public boolean isInteger() {
    return this == SMALLINT || this == INTEGER || this == BIGINT;
  }

  public boolean isFloat() {
    return this == REAL || this == DOUBLE;
  }

  public boolean isNumber() {
    return isInteger() || isFloat() || this == NUMERIC;
  }

  /** Whether its values are held as text that only Java code, and PostgreSQL, can interpret. */
  public boolean hasCodec() {
    return Codecs.BY_KIND.containsKey(this);
  }

  public boolean isString() {
    return this == TEXT || this == CHAR;
  }
}
