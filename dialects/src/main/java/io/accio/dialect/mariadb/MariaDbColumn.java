package io.accio.dialect.mariadb;

import io.accio.catalog.Column;
import io.accio.catalog.Column.BareEquality;
import io.accio.catalog.JdbcTypes;
import io.accio.dialect.Quotes;
import io.accio.types.SqlType;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column as {@code information_schema} has it. Numbers and times are left bare wherever that is
 * exact, so that their indexes serve ranges and joins.
 *
 * @param declaration the whole type, such as {@code int(10) unsigned}
 * @param exactCollation the server's collation that compares as we do
 */
record MariaDbColumn(
    String name,
    boolean nullable,
    String declaration,
    @Nullable String characterSet,
    @Nullable String collation,
    String exactCollation) {
  /** Marks the failure of a row whose enum has none of its labels. */
  static final String NO_LABEL = "no label in";

  /** Those in which no character has two codes, so that a value survives a trip to Unicode. */
  private static final Pattern REVERSIBLE_SETS = Pattern.compile("utf\\w+|ucs2|latin1|ascii");

  /**
   * Gives our description.
   *
   * @param size a string's length, or a number's precision
   */
  Column describe(String dataType, long size, int scale) {
    boolean unsigned = declaration.contains("unsigned");
    return switch (dataType) {
      case "tinyint" -> plain(SqlType.SMALLINT);
      case "smallint" -> plain(unsigned ? SqlType.INTEGER : SqlType.SMALLINT);
      case "mediumint" -> plain(SqlType.INTEGER);
      case "int" -> plain(unsigned ? SqlType.BIGINT : SqlType.INTEGER);
      case "bigint" -> plain(unsigned ? JdbcTypes.UNSIGNED_BIGINT : SqlType.BIGINT);
      // Compared with a bare year, 99 would mean 1999.
      case "year" -> converted(SqlType.SMALLINT, "CAST({0} AS SIGNED)");
      case "bit" -> bits(size);
      case "decimal" -> decimal(SqlType.numeric((int) size, scale));
      // A float is sent with six digits, and a double(m,d) is compared to only d places.
      case "float" -> converted(SqlType.REAL, "CAST({0} AS DOUBLE)");
      case "double" ->
          declaration.contains("(")
              ? converted(SqlType.DOUBLE, "CAST({0} AS DOUBLE)")
              : plain(SqlType.DOUBLE);
      case "date" -> plain(SqlType.DATE);
      case "time" -> plain(SqlType.TIME);
      case "datetime" -> plain(SqlType.TIMESTAMP);
      case "timestamp" -> plain(SqlType.TIMESTAMPTZ);
      // The server drops a char(n)'s padding, so it is no char(n) of ours.
      case "char", "varchar" -> text(SqlType.varchar((int) size));
      case "tinytext" -> text(SqlType.varchar(255));
      case "enum" -> enumeration();
      case "uuid" -> new Column(name, SqlType.UUID, nullable, exactText(), BareEquality.LOOSER);
      case "json" -> converted(SqlType.JSON, exactText());
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
          plain(SqlType.BYTEA);
      case "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geometrycollection",
          "geomcollection" ->
          converted(SqlType.FOREIGN, "CAST(ST_AsText({0}) AS CHAR)");
      case "text", "mediumtext", "longtext" -> text(SqlType.TEXT);
      default -> converted(SqlType.FOREIGN, exactText());
    };
  }

  private Column bits(long size) {
    if (size == 1) {
      return converted(SqlType.BOOLEAN, "CAST({0} AS UNSIGNED) = 1");
    }
    SqlType type = size < Long.SIZE ? SqlType.BIGINT : JdbcTypes.UNSIGNED_BIGINT;
    return converted(type, "CAST({0} AS UNSIGNED)");
  }

  private Column decimal(SqlType type) {
    // Adding zero drops the padding of ZEROFILL.
    return type.isFixedNumeric() ? plain(type) : converted(type, "CAST({0} + 0 AS CHAR)");
  }

  private Column enumeration() {
    List<String> labels = Quotes.stringsIn(declaration);
    // The catalog shows some characters as question marks or escapes.
    boolean legible =
        labels.stream().noneMatch(label -> label.contains("?") || label.contains("\\"));
    if (!legible) {
      return converted(SqlType.TEXT, exactText());
    }
    // Outside strict mode a wrong label is stored as number 0, which has no place in the order. The
    // only error that a query can raise and give a text to is an overflow, which quotes its sum.
    String failure = "~0 + LENGTH(CONCAT('" + NO_LABEL + "', {0}))";
    Column text = text(SqlType.enumOf(labels));
    String read = "IF({0} + 0 = 0, " + failure + ", " + text.read() + ")";
    return new Column(name, text.type(), nullable, read, text.bareEquality(), text.comparand());
  }

  private Column text(SqlType type) {
    if (characterSet == null || !REVERSIBLE_SETS.matcher(characterSet).matches()) {
      return converted(type, exactText());
    }
    // A character that the set lacks becomes a question mark, which the exact test then rejects.
    String comparand = inSet(characterSet) + " COLLATE " + collation;
    return new Column(name, type, nullable, exactText(), BareEquality.LOOSER, comparand);
  }

  private String exactText() {
    return inSet("utf8mb4") + " COLLATE " + exactCollation;
  }

  /** Converts between the column's character set and utf8mb4, in either direction. */
  private String inSet(String target) {
    return "utf8mb4".equals(characterSet) ? "{0}" : "CONVERT({0} USING " + target + ")";
  }

  private Column plain(SqlType type) {
    return Column.plain(name, type, nullable);
  }

  private Column converted(SqlType type, String read) {
    return Column.converted(name, type, nullable, read);
  }
}
