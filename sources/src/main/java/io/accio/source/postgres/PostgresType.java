package io.accio.source.postgres;

import io.accio.catalog.Column;
import io.accio.catalog.Column.BareEquality;
import io.accio.catalog.JdbcTypes;
import io.accio.dialect.Templates;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column's type as {@code pg_catalog} has it, with its domains and arrays peeled off.
 *
 * @param builtIn the name of the type beneath them; null when a user or an extension made it
 * @param sqlName that type's name with its schema, as SQL
 * @param likeOurs whether the server's locale gives money or citext the meaning that ours does
 * @param labels that type's values, if it is an enum
 * @param arrays how many array types were peeled off
 * @param domain whether any domain was
 * @param fields those of the type beneath them, if it is a composite
 */
record PostgresType(
    @Nullable String builtIn,
    String sqlName,
    boolean likeOurs,
    int modifier,
    List<String> labels,
    int arrays,
    boolean domain,
    List<Column> fields) {
  static final String BY_CODE_POINT = " COLLATE \"C\"";

  /** What every modifier has added to it. */
  private static final int HEADER = 4;

  /** The type of a column in the result of a user's own SQL. */
  static SqlType of(ResultSetMetaData result, int column) throws SQLException {
    String name = result.getColumnTypeName(column);
    boolean isArray = name.startsWith("_");
    boolean padded = name.equals("bpchar") && result.getPrecision(column) < Integer.MAX_VALUE;
    int modifier = padded ? HEADER + result.getPrecision(column) : -1;
    String scalar = name.substring(isArray ? 1 : 0);
    PostgresType type =
        new PostgresType(
            scalar,
            scalar.replace("\"", ""),
            false,
            modifier,
            List.of(),
            isArray ? 1 : 0,
            false,
            List.of());
    // The driver has names of its own for the integers that a sequence fills.
    return name.equals("numeric") || name.endsWith("serial")
        ? JdbcTypes.of(result, column)
        : type.known().orElseGet(type::asText);
  }

  /**
   * Describes a column of this type.
   *
   * @param deterministic whether its collation tells all strings apart; null for the default one
   */
  Column column(String name, boolean nullable, @Nullable Boolean deterministic) {
    Optional<SqlType> known = known();
    if (known.isEmpty() && asText().equals(SqlType.FOREIGN)) {
      SqlType opaque =
          SqlType.opaque(sqlName.replaceFirst("^pg_catalog\\.", "") + "[]".repeat(arrays));
      return Column.converted(name, opaque, nullable, Column.AS_IT_IS);
    }
    Kind kind = known.map(SqlType::kind).orElse(Kind.UNKNOWN);
    String read = known.map(this::read).orElseGet(this::readAsText);
    String exact = deterministic == null ? read : read + BY_CODE_POINT;
    if (kind == Kind.CITEXT && likeOurs) {
      String comparand = "CAST({0} AS " + Templates.escape(sqlName) + ")";
      return new Column(name, SqlType.CITEXT, nullable, exact, BareEquality.LOOSER, comparand);
    }
    // A domain over an enum has no operators.
    boolean searchable = read.equals(Column.AS_IT_IS) || (kind == Kind.ENUM && !domain);
    BareEquality equality =
        !searchable
            ? BareEquality.UNUSABLE
            : Boolean.FALSE.equals(deterministic) ? BareEquality.LOOSER : BareEquality.EXACT;
    return new Column(name, known.orElseGet(this::asText), nullable, exact, equality);
  }

  /** Our type for this one, unless it is read as its text. */
  private Optional<SqlType> known() {
    return arrays == 0 ? scalar() : scalar().filter(type -> arrays == 1).map(SqlType::arrayOf);
  }

  /** The catalog's own kind of string sorts as text does. */
  private SqlType asText() {
    return arrays == 0 && "name".equals(builtIn) ? SqlType.TEXT : SqlType.FOREIGN;
  }

  private String read(SqlType type) {
    if (type.kind() == Kind.ENUM || type.kind() == Kind.CITEXT) {
      return readAsText();
    }
    if (type.kind() != Kind.ARRAY || type.elementType().kind() == Kind.ROW) {
      return Column.AS_IT_IS;
    }
    // Operators on arrays want the very same element type on both sides.
    if (type.elementType().kind() == Kind.ENUM || isCitext() || "varchar".equals(builtIn)) {
      return "CAST({0} AS text[])";
    }
    return domain ? "CAST({0} AS " + type + ")" : Column.AS_IT_IS;
  }

  private String readAsText() {
    return "CAST({0} AS text)";
  }

  private boolean isCitext() {
    return ("." + sqlName).endsWith(".citext");
  }

  /** A composite is read whole, so each field must need no conversion that changes its text. */
  private Optional<SqlType> row() {
    SqlType row =
        SqlType.rowOf(
            fields.stream().map(Column::name).toList(), fields.stream().map(Column::type).toList());
    return Optional.of(row.named(sqlName))
        .filter(
            type ->
                type.rowDepth() <= SqlType.MAX_ROW_DEPTH
                    && fields.stream().allMatch(PostgresType::keepsItsText));
  }

  private static boolean keepsItsText(Column field) {
    Kind kind = field.type().kind();
    return field.bareEquality() == BareEquality.EXACT
        || kind == Kind.ENUM
        || kind == Kind.CITEXT
        || kind == Kind.OPAQUE
        || kind == Kind.ARRAY;
  }

  private Optional<SqlType> scalar() {
    if (!fields.isEmpty()) {
      return row();
    }
    if (!labels.isEmpty()) {
      return Optional.of(SqlType.enumOf(labels).named(sqlName));
    } else if (isCitext()) {
      return Optional.of(SqlType.CITEXT);
    }
    return Optional.ofNullable(builtIn)
        .flatMap(PgType::named)
        .flatMap(type -> type.type(modifier))
        .filter(type -> !staysOpaque(type) && (type.kind() != Kind.MONEY || likeOurs));
  }

  /** A source's catalog is not ours, and its JSON paths may be of a later version. */
  private static boolean staysOpaque(SqlType type) {
    return switch (type.kind()) {
      case OID, REG, VECTOR, JSONPATH, ARRAY, UNKNOWN -> true;
      case TEXT -> !type.isVarchar() && !type.equals(SqlType.TEXT);
      default -> false;
    };
  }
}
