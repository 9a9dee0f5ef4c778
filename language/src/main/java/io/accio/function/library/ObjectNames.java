package io.accio.function.library;

import static io.accio.types.CatalogTypes.REGCLASS;
import static io.accio.types.CatalogTypes.REGCOLLATION;
import static io.accio.types.CatalogTypes.REGNAMESPACE;
import static io.accio.types.CatalogTypes.REGPROC;
import static io.accio.types.CatalogTypes.REGPROCEDURE;
import static io.accio.types.CatalogTypes.REGROLE;
import static io.accio.types.CatalogTypes.REGTYPE;

import io.accio.catalog.CatalogLookup;
import io.accio.catalog.CatalogLookup.ObjectKind;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.TypeName;
import io.accio.types.ArrayText;
import io.accio.types.Casts;
import io.accio.types.CatalogTypes;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.RowText;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns objects' names into oids and back, as {@code regclass} and its kin read and show them. */
public record ObjectNames(CatalogLookup catalog) {
  /** How the oid 0 is shown. */
  static final String NOTHING = "-";

  /** The catalog lists no operators, so {@code regoper} and {@code regoperator} are not here. */
  static final Map<SqlType, ObjectKind> KINDS =
      Map.of(
          REGCLASS, ObjectKind.RELATION,
          REGNAMESPACE, ObjectKind.SCHEMA,
          REGTYPE, ObjectKind.TYPE,
          REGPROC, ObjectKind.FUNCTION,
          REGPROCEDURE, ObjectKind.FUNCTION,
          REGROLE, ObjectKind.ROLE,
          REGCOLLATION, ObjectKind.COLLATION);

  /**
   * Like {@link Casts#apply}, for types of which either {@linkplain CatalogTypes names objects}.
   */
  public @Nullable String cast(SqlType from, SqlType to, String value) {
    if (to.kind() == Kind.ARRAY) {
      boolean isArray = CatalogTypes.arrayOf(from).kind() == Kind.ARRAY;
      SqlType element = isArray ? from.elementType() : SqlType.TEXT;
      String array =
          from.kind() == Kind.VECTOR ? Casts.apply(from, CatalogTypes.arrayOf(from), value) : value;
      return ArrayText.parse(Objects.requireNonNull(array))
          .map(each -> cast(element, to.elementType(), each))
          .toString();
    } else if (from.equals(to) || to.kind().isString()) {
      return Casts.apply(from, to, value);
    }
    String oid =
        switch (from.kind()) {
          case REG -> Long.toString(oid(from, value));
          case OID -> value;
          case SMALLINT, INTEGER, BIGINT -> Casts.apply(from, SqlType.OID, value);
          default -> Long.toString(oid(to, value));
        };
    Objects.requireNonNull(oid);
    return to.kind() == Kind.REG
        ? name(to, Long.parseLong(oid))
        : Casts.apply(SqlType.OID, to, oid);
  }

  /** The value with each name in it replaced by its oid, as the binary format has it. */
  public String withOids(SqlType type, String value) {
    return switch (type.kind()) {
      case REG -> Long.toString(oid(type, value));
      case ARRAY ->
          ArrayText.parse(value).map(each -> withOids(type.elementType(), each)).toString();
      case ROW -> RowText.map(type, value, (i, field) -> withOids(type.fields().get(i), field));
      default -> value;
    };
  }

  /** The oid that a name or a number stands for. */
  long oid(SqlType type, String input) {
    if (input.equals(NOTHING)) {
      return 0;
    } else if (!input.isEmpty() && input.chars().allMatch(c -> c >= '0' && c <= '9')) {
      return (Long) TextForm.parse(SqlType.OID, input);
    }
    Long found = find(type, input);
    if (found == null) {
      throw unknown(kind(type), input);
    }
    return found;
  }

  @Nullable Long find(SqlType type, String name) {
    Optional<PgType> builtIn =
        type.equals(REGTYPE) ? TypeName.parse(name).builtIn() : Optional.empty();
    return builtIn.isPresent() ? Long.valueOf(builtIn.get().oid()) : catalog.oid(kind(type), name);
  }

  /** An oid that nothing has is shown as a number. */
  String name(SqlType type, long oid) {
    if (!KINDS.containsKey(type)) {
      return Long.toString(oid);
    } else if (oid == 0) {
      return NOTHING;
    }
    String name = type.equals(REGTYPE) ? typeName(oid, null) : catalog.name(kind(type), oid);
    if (name != null && type.equals(REGPROCEDURE)) {
      String arguments = Objects.requireNonNullElse(catalog.functionArguments(oid), "");
      return name + "(" + arguments.replace(", ", ",") + ")";
    }
    return name == null ? Long.toString(oid) : name;
  }

  @Nullable String typeName(long oid, @Nullable Integer modifier) {
    return PgType.withOid(oid)
        .map(type -> modifier == null ? type.sqlName() : type.sqlName(modifier))
        .orElseGet(() -> oid == 0 ? NOTHING : catalog.name(ObjectKind.TYPE, oid));
  }

  boolean exists(ObjectKind kind, long oid) {
    return (kind == ObjectKind.TYPE && PgType.withOid(oid).isPresent())
        || catalog.name(kind, oid) != null;
  }

  static AccioException unknown(ObjectKind kind, String name) {
    ErrorCode code =
        switch (kind) {
          case RELATION -> ErrorCode.UNKNOWN_TABLE;
          case SCHEMA -> ErrorCode.UNKNOWN_SCHEMA;
          case FUNCTION -> ErrorCode.UNKNOWN_FUNCTION;
          default -> ErrorCode.UNKNOWN_OBJECT;
        };
    return new AccioException(
        code, "There is no " + kind.name().toLowerCase(Locale.ROOT) + " " + name + ".");
  }

  private static ObjectKind kind(SqlType type) {
    ObjectKind kind = KINDS.get(type);
    if (kind == null) {
      throw FunctionErrors.unsupported("A name is not supported as a value of type " + type + ".");
    }
    return kind;
  }
}
