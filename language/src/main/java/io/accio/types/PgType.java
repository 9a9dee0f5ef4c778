package io.accio.types;

import static io.accio.types.CatalogTypes.ACLITEM;
import static io.accio.types.CatalogTypes.BYTE_CHAR;
import static io.accio.types.CatalogTypes.CID;
import static io.accio.types.CatalogTypes.INT2VECTOR;
import static io.accio.types.CatalogTypes.NODE_TREE;
import static io.accio.types.CatalogTypes.OIDVECTOR;
import static io.accio.types.CatalogTypes.REGCLASS;
import static io.accio.types.CatalogTypes.REGCOLLATION;
import static io.accio.types.CatalogTypes.REGNAMESPACE;
import static io.accio.types.CatalogTypes.REGOPER;
import static io.accio.types.CatalogTypes.REGOPERATOR;
import static io.accio.types.CatalogTypes.REGPROC;
import static io.accio.types.CatalogTypes.REGPROCEDURE;
import static io.accio.types.CatalogTypes.REGROLE;
import static io.accio.types.CatalogTypes.REGTYPE;
import static io.accio.types.CatalogTypes.VOID;
import static io.accio.types.CatalogTypes.XID;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A built-in type as {@code pg_type} lists it. Every result column has one of these. An enum or an
 * opaque value passes for text and a composite for a record, as those have a binary form that every
 * client knows, and an oid that no source can change.
 */
public final class PgType {
  /** It belongs to an extension, so PostgreSQL has no fixed oid for it. */
  private static final int CITEXT_OID = 16_384;

  /** What the modifier of a string or a numeric has added to it. */
  private static final int HEADER = 4;

  private static final int DEFAULT_COLLATION = 100;
  private static final int C_COLLATION = 950;
  private static final Set<String> PREFERRED =
      Set.of("bool", "text", "oid", "float8", "inet", "timestamptz", "interval", "varbit");
  private static final Map<String, String> SQL_NAMES =
      Map.ofEntries(
          Map.entry("bool", "boolean"),
          Map.entry("char", "\"char\""),
          Map.entry("any", "\"any\""),
          Map.entry("int2", "smallint"),
          Map.entry("int4", "integer"),
          Map.entry("int8", "bigint"),
          Map.entry("float4", "real"),
          Map.entry("float8", "double precision"),
          Map.entry("bpchar", "character"),
          Map.entry("varchar", "character varying"),
          Map.entry("varbit", "bit varying"),
          Map.entry("time", "time without time zone"),
          Map.entry("timetz", "time with time zone"),
          Map.entry("timestamp", "timestamp without time zone"),
          Map.entry("timestamptz", "timestamp with time zone"));

  private static final List<PgType> ALL = new ArrayList<>();
  private static final Map<Long, PgType> BY_OID = new HashMap<>();
  private static final Map<String, PgType> BY_NAME = new HashMap<>();
  private static final Map<SqlType, PgType> BY_TYPE = new HashMap<>();

  static {
    add("bool", 16, 1000, 1, 'B', "bool", SqlType.BOOLEAN);
    add("bytea", 17, 1001, -1, 'U', "bytea", SqlType.BYTEA);
    add("char", 18, 1002, 1, 'Z', "char", BYTE_CHAR);
    add("name", 19, 1003, 64, 'S', "name", SqlType.NAME);
    add("int8", 20, 1016, 8, 'N', "int8", SqlType.BIGINT);
    add("int2", 21, 1005, 2, 'N', "int2", SqlType.SMALLINT);
    add("int2vector", 22, 1006, -1, 'A', "int2vector", INT2VECTOR);
    add("int4", 23, 1007, 4, 'N', "int4", SqlType.INTEGER);
    add("regproc", 24, 1008, 4, 'N', "regproc", REGPROC);
    add("text", 25, 1009, -1, 'S', "text", SqlType.TEXT);
    add("oid", 26, 1028, 4, 'N', "oid", SqlType.OID);
    add("xid", 28, 1011, 4, 'U', "xid", XID);
    add("cid", 29, 1012, 4, 'U', "cid", CID);
    add("oidvector", 30, 1013, -1, 'A', "oidvector", OIDVECTOR);
    add("json", 114, 199, -1, 'U', "json_", SqlType.JSON);
    add("pg_node_tree", 194, 0, -1, 'Z', "pg_node_tree_", NODE_TREE);
    add("cidr", 650, 651, -1, 'I', "cidr_", SqlType.CIDR);
    add("float4", 700, 1021, 4, 'N', "float4", SqlType.REAL);
    add("float8", 701, 1022, 8, 'N', "float8", SqlType.DOUBLE);
    add("unknown", 705, 0, -2, 'X', "unknown", SqlType.UNKNOWN);
    add("money", 790, 791, 8, 'N', "cash_", SqlType.MONEY);
    add("macaddr", 829, 1040, 6, 'U', "macaddr_", SqlType.of(Kind.MACADDR));
    add("inet", 869, 1041, -1, 'I', "inet_", SqlType.INET);
    add("aclitem", 1033, 1034, 12, 'U', "aclitem", ACLITEM);
    add("bpchar", 1042, 1014, -1, 'S', "bpchar", SqlType.of(Kind.CHAR));
    add("varchar", 1043, 1015, -1, 'S', "varchar", SqlType.VARCHAR);
    add("date", 1082, 1182, 4, 'D', "date_", SqlType.DATE);
    add("time", 1083, 1183, 8, 'D', "time_", SqlType.TIME);
    add("timestamp", 1114, 1115, 8, 'D', "timestamp_", SqlType.TIMESTAMP);
    add("timestamptz", 1184, 1185, 8, 'D', "timestamptz_", SqlType.TIMESTAMPTZ);
    add("interval", 1186, 1187, 16, 'T', "interval_", SqlType.INTERVAL);
    add("timetz", 1266, 1270, 12, 'D', "timetz_", SqlType.of(Kind.TIMETZ));
    add("bit", 1560, 1561, -1, 'V', "bit_", SqlType.of(Kind.BIT));
    add("varbit", 1562, 1563, -1, 'V', "varbit_", SqlType.of(Kind.VARBIT));
    add("numeric", 1700, 1231, -1, 'N', "numeric_", SqlType.NUMERIC);
    add("regprocedure", 2202, 2207, 4, 'N', "regprocedure", REGPROCEDURE);
    add("regoper", 2203, 2208, 4, 'N', "regoper", REGOPER);
    add("regoperator", 2204, 2209, 4, 'N', "regoperator", REGOPERATOR);
    add("regclass", 2205, 2210, 4, 'N', "regclass", REGCLASS);
    add("regtype", 2206, 2211, 4, 'N', "regtype", REGTYPE);
    add("record", 2249, 2287, -1, 'P', "record_", null);
    add("cstring", 2275, 1263, -2, 'P', "cstring_", null);
    add("any", 2276, 0, 4, 'P', "any_", null);
    add("anyarray", 2277, 0, -1, 'P', "anyarray_", null);
    add("void", 2278, 0, 4, 'P', "void_", VOID);
    add("trigger", 2279, 0, 4, 'P', "trigger_", null);
    add("internal", 2281, 0, 8, 'P', "internal_", null);
    add("anyelement", 2283, 0, 4, 'P', "anyelement_", null);
    add("anynonarray", 2776, 0, 4, 'P', "anynonarray_", null);
    add("uuid", 2950, 2951, 16, 'U', "uuid_", SqlType.UUID);
    add("jsonb", 3802, 3807, -1, 'U', "jsonb_", SqlType.JSONB);
    add("anyrange", 3831, 0, -1, 'P', "anyrange_", null);
    add("event_trigger", 3838, 0, 4, 'P', "event_trigger_", null);
    addRange("int4range", 3904);
    addRange("numrange", 3906);
    addRange("tsrange", 3908);
    addRange("tstzrange", 3910);
    addRange("daterange", 3912);
    addRange("int8range", 3926);
    add("jsonpath", 4072, 4073, -1, 'U', "jsonpath_", SqlType.JSONPATH);
    add("regnamespace", 4089, 4090, 4, 'N', "regnamespace", REGNAMESPACE);
    add("regrole", 4096, 4097, 4, 'N', "regrole", REGROLE);
    add("regcollation", 4191, 4192, 4, 'N', "regcollation", REGCOLLATION);
    add("citext", CITEXT_OID, CITEXT_OID + 1, -1, 'S', "citext", SqlType.CITEXT);
  }

  private final String name;
  private final int oid;
  private final int arrayOid;
  private final int length;
  private final char category;
  private final String routinePrefix;
  private final @Nullable SqlType type;
  private final @Nullable PgType element;

  private PgType(
      String name,
      int oid,
      int arrayOid,
      int length,
      char category,
      String routinePrefix,
      @Nullable SqlType type,
      @Nullable PgType element) {
    this.name = name;
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.length = length;
    this.category = category;
    this.routinePrefix = routinePrefix;
    this.type = type;
    this.element = element;
  }

  /** With the types of array. */
  public static List<PgType> all() {
    return List.copyOf(ALL);
  }

  public static Optional<PgType> withOid(long oid) {
    return Optional.ofNullable(BY_OID.get(oid));
  }

  /** By its {@link #name}. */
  public static Optional<PgType> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  /** The type that clients are told a value has. */
  public static PgType of(SqlType type) {
    SqlType plain = Collation.without(type);
    return switch (plain.kind()) {
      case ENUM, OPAQUE, UNKNOWN -> of(SqlType.TEXT);
      case ROW -> named("record").orElseThrow();
      case ARRAY -> withOid(of(plain.elementType()).arrayOid).orElse(named("_text").orElseThrow());
      default ->
          Objects.requireNonNull(
              BY_TYPE.get(plain.isVarchar() ? SqlType.VARCHAR : Coercion.withoutModifiers(plain)));
    };
  }

  /** The type's length, or its precision and scale, as a {@code typmod}; -1 if it has none. */
  public static int modifierOf(SqlType type) {
    SqlType scalar = Collation.without(type).scalar();
    if (scalar.precision() == 0) {
      return -1;
    }
    return switch (scalar.kind()) {
      case NUMERIC -> HEADER + (scalar.precision() << 16 | scalar.scale());
      case TEXT, CHAR -> HEADER + scalar.precision();
      default -> scalar.precision();
    };
  }

  public int oid() {
    return oid;
  }

  /** As in {@code typname}, such as {@code int4}, or {@code _int4} for an array. */
  public String name() {
    return name;
  }

  /** As a {@code regtype} shows it, such as {@code integer[]}. */
  public String sqlName() {
    return element == null ? SQL_NAMES.getOrDefault(name, name) : element.sqlName() + "[]";
  }

  /** As {@code format_type} shows it with a {@linkplain #modifierOf modifier}. */
  public String sqlName(int modifier) {
    if (element != null) {
      return element.sqlName(modifier) + "[]";
    } else if (modifier < 0) {
      // With no length, "character" and "bit" would mean a length of 1.
      return name.equals("bpchar") ? name : name.equals("bit") ? "\"bit\"" : sqlName();
    }
    int size = modifier - HEADER;
    return switch (name) {
      case "bool", "int2", "int4", "int8", "float4", "float8" -> sqlName();
      case "numeric" -> size < 0 ? name : name + "(" + (size >> 16) + "," + scale(size) + ")";
      case "bpchar", "varchar" -> size <= 0 ? sqlName() : sqlName() + "(" + size + ")";
      case "time", "timetz", "timestamp", "timestamptz" ->
          sqlName().replaceFirst(" ", "(" + modifier + ") ");
      case "interval" -> (short) modifier < 0 ? name : name + "(" + (short) modifier + ")";
      default -> sqlName() + "(" + modifier + ")";
    };
  }

  /** Its values' size in bytes; negative if that varies. */
  public int length() {
    return length;
  }

  /** As in {@code typcategory}. */
  public char category() {
    return category;
  }

  /** As in {@code typtype}: a base type, a range or a pseudo-type. */
  public char form() {
    return category == 'R' ? 'r' : category == 'P' || category == 'X' ? 'p' : 'b';
  }

  public boolean isPreferred() {
    return PREFERRED.contains(name);
  }

  /** 0 if no array has such elements. */
  public int arrayOid() {
    return arrayOid;
  }

  /** As in {@code typelem}: 0 unless it takes subscripts. */
  public int elementOid() {
    if (element != null) {
      return element.oid;
    } else if (type != null && type.kind() == Kind.VECTOR) {
      return of(type.elementType()).oid;
    }
    return name.equals("name") ? of(BYTE_CHAR).oid : 0;
  }

  /** The oid of its values' collation; 0 if they have none. */
  public int collation() {
    if (element != null) {
      return element.collation();
    } else if (name.equals("name")) {
      return C_COLLATION;
    }
    return category == 'S' || NODE_TREE.equals(type) ? DEFAULT_COLLATION : 0;
  }

  /** The name of its function {@code in}, {@code out}, {@code recv} or {@code send}. */
  public String routine(String suffix) {
    return routinePrefix + suffix;
  }

  /** Ours, with no modifiers. A record has none, nor has a type that only declares parameters. */
  public Optional<SqlType> type() {
    return Optional.ofNullable(type);
  }

  /** Likewise, with a {@linkplain #modifierOf modifier}. */
  public Optional<SqlType> type(int modifier) {
    if (element != null) {
      return element.type(modifier).map(SqlType::arrayOf);
    }
    int size = Math.max(0, modifier - HEADER);
    return switch (name) {
      case "numeric" ->
          Optional.of(
              size == 0 || scale(size) < 0 || scale(size) > size >> 16
                  ? SqlType.NUMERIC
                  : SqlType.numeric(size >> 16, scale(size)));
      case "varchar" -> size == 0 ? type() : Optional.of(SqlType.varchar(size));
      case "bpchar" -> Optional.of(SqlType.character(size));
      case "bit", "varbit" -> type().map(bits -> SqlType.bits(bits.kind(), Math.max(0, modifier)));
      default -> type();
    };
  }

  @Override
  public String toString() {
    return name;
  }

  /** A numeric's scale is a signed number of 11 bits. */
  private static int scale(int size) {
    return size << 21 >> 21;
  }

  private static void addRange(String name, int oid) {
    SqlType range =
        SqlType.RANGES.stream().filter(each -> each.name().equals(name)).findAny().orElseThrow();
    add(name, oid, oid + 1, -1, 'R', "range_", range);
  }

  private static void add(
      String name,
      int oid,
      int arrayOid,
      int length,
      char category,
      String routinePrefix,
      @Nullable SqlType type) {
    PgType scalar = new PgType(name, oid, arrayOid, length, category, routinePrefix, type, null);
    index(scalar);
    if (type != null) {
      BY_TYPE.put(type, scalar);
    }
    if (arrayOid != 0) {
      SqlType array = type == null ? null : SqlType.arrayOf(type);
      char group = name.equals("record") ? 'P' : 'A';
      index(new PgType("_" + name, arrayOid, 0, -1, group, "array_", array, scalar));
    }
  }

  private static void index(PgType type) {
    ALL.add(type);
    BY_OID.put((long) type.oid, type);
    BY_NAME.put(type.name, type);
  }
}
