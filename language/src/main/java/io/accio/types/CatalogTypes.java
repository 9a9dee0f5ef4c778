package io.accio.types;

import java.util.List;

/** The types that only the columns and functions of PostgreSQL's catalog have. */
public final class CatalogTypes {
  public static final SqlType BYTE_CHAR = SqlType.of(Kind.BYTE_CHAR);
  public static final SqlType XID = SqlType.OID.named("xid");
  public static final SqlType CID = SqlType.OID.named("cid");
  public static final SqlType ACLITEM = SqlType.markedText("aclitem");

  /** A stored expression. Ours hold their SQL. */
  public static final SqlType NODE_TREE = SqlType.markedText("pg_node_tree");

  /** Its one value is the empty string. */
  public static final SqlType VOID = SqlType.markedText("void");

  public static final SqlType INT2VECTOR = vector("int2vector", SqlType.SMALLINT);
  public static final SqlType OIDVECTOR = vector("oidvector", SqlType.OID);
  public static final SqlType REGCLASS = reg("regclass");
  public static final SqlType REGTYPE = reg("regtype");
  public static final SqlType REGPROC = reg("regproc");
  public static final SqlType REGPROCEDURE = reg("regprocedure");
  public static final SqlType REGOPER = reg("regoper");
  public static final SqlType REGOPERATOR = reg("regoperator");
  public static final SqlType REGNAMESPACE = reg("regnamespace");
  public static final SqlType REGROLE = reg("regrole");
  public static final SqlType REGCOLLATION = reg("regcollation");

  private CatalogTypes() {}

  /** The array that a vector is taken for wherever one is needed. Any other type stays as it is. */
  public static SqlType arrayOf(SqlType vector) {
    return vector.kind() == Kind.VECTOR ? SqlType.arrayOf(vector.elementType()) : vector;
  }

  /** Whether it holds a value that only the catalog can interpret. */
  public static boolean namesObjects(SqlType type) {
    return type.contains(part -> part.kind() == Kind.REG);
  }

  private static SqlType vector(String name, SqlType element) {
    return new SqlType(Kind.VECTOR, 0, 0, element, List.of(), name, List.of());
  }

  private static SqlType reg(String name) {
    return SqlType.of(Kind.REG).named(name);
  }
}
