package io.accio.source.postgres;

import io.accio.source.jdbc.ResultSets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A function as {@code pg_proc} has it, and whether it may be sent.
 *
 * <p>A function that a user wrote in a trusted language is taken at its word. The server's own and
 * compiled ones are not, as many that are declared stable read settings, statistics or whole
 * tables. What sets those apart is that they take only names, numbers and identifiers.
 *
 * @param volatility its letter; for a second name of a built-in function, no better than that one's
 * @param parallel its letter; one that is restricted uses the state of its session
 * @param operator whether the server or an extension has it behind an operator or a cast
 * @param arguments the names of its parameters' types
 */
record PostgresFunction(
    String name,
    boolean givesOneValue,
    String volatility,
    boolean strict,
    boolean leakproof,
    String parallel,
    Code code,
    boolean operator,
    List<String> arguments,
    String result) {
  /** Who answers for what it does. */
  enum Code {
    SERVER,
    USER,
    /** A user's, in a language that can reach files and the network. */
    UNTRUSTED
  }

  /** Identifiers below 16384 are those of what is built in. */
  private static final String DESCRIBE =
      """
      SELECT proname, prokind = 'f' AND NOT proretset AS one_value,
        CASE WHEN lanname = 'internal' AND f.oid >= 16384 AND NOT EXISTS (
          SELECT FROM pg_proc original
          WHERE original.oid < 16384 AND original.prosrc = f.prosrc AND original.provolatile = 'i')
        THEN 'v' ELSE provolatile END AS volatility,
        proisstrict AND provariadic = 0 AS strict, proleakproof, proparallel,
        CASE WHEN f.oid < 16384 OR lanname IN ('internal', 'c') THEN 'SERVER'
          WHEN lanpltrusted THEN 'USER' ELSE 'UNTRUSTED' END AS code,
        EXISTS (SELECT FROM pg_cast WHERE castfunc = f.oid AND oid < 16384) OR EXISTS (
          SELECT FROM pg_operator o WHERE oprcode = f.oid AND (o.oid < 16384 OR f.oid >= 16384 AND EXISTS (
            SELECT FROM pg_depend WHERE classid = o.tableoid AND objid = o.oid AND deptype = 'e'
          ))) AS operator,
        ARRAY(SELECT typname::text FROM pg_type WHERE oid = ANY (proargtypes)) AS arguments,
        (SELECT typname FROM pg_type WHERE oid = prorettype) AS result
      FROM pg_proc f JOIN pg_language l ON l.oid = prolang
      WHERE f.oid = ANY (CAST(? AS oid[]))""";

  /** The types that name something in the server as readily as they hold data. */
  private static final Set<String> NAMING =
      Set.of(
          "text",
          "_text",
          "varchar",
          "name",
          "char",
          "cstring",
          "bool",
          "int2",
          "int4",
          "int8",
          "any",
          "xid",
          "xid8",
          "cid",
          "refcursor",
          "aclitem",
          "_aclitem",
          "internal");

  /** What is made of a text by parsing it, and is never looked up by a name. */
  private static final Set<String> PARSED =
      Set.of("tsvector", "tsquery", "json", "jsonb", "bytea", "numeric");

  static List<PostgresFunction> describe(Connection connection, List<String> identifiers)
      throws SQLException {
    return ResultSets.query(
        connection, DESCRIBE, PostgresFunction::of, "{" + String.join(",", identifiers) + "}");
  }

  /** Whether values of this type stand for tables, roles and the like. */
  static boolean isCatalogReference(String type) {
    return type.matches("_?reg(class|collation|namespace|oper|operator|proc|procedure|role|type)");
  }

  /** Why it is never sent, as the rest of a sentence about it. */
  Optional<String> objection() {
    if (!givesOneValue) {
      return Optional.of("is an aggregate or gives rows");
    } else if (isVolatile()) {
      return Optional.of("is volatile");
    } else if (code == Code.UNTRUSTED) {
      return Optional.of("is written in an untrusted language");
    }
    return code == Code.USER || computesOnValues()
        ? Optional.empty()
        : Optional.of("may reach into the server");
  }

  boolean isImmutable() {
    return volatility.equals("i");
  }

  boolean isVolatile() {
    return volatility.equals("v");
  }

  /** Whether it may use the session's time zone though it takes and gives no instant. */
  boolean mayReadTheZone() {
    return !isImmutable()
        && !(code == Code.SERVER && (operator || Set.of("tsvector", "tsquery").contains(result)));
  }

  /** Tests and look-ups that are compiled operators, such as those of hstore, have no bad input. */
  boolean isTotal() {
    return leakproof
        || (code == Code.SERVER && operator && Set.of("bool", "text").contains(result));
  }

  private boolean computesOnValues() {
    // The extension's unaccent is stable only because its dictionary can be edited.
    if (operator || (name.equals("unaccent") && arguments.equals(List.of("text")))) {
      return true;
    } else if (!Collections.disjoint(arguments, Set.of("oid", "_oid", "oidvector", "pg_node_tree"))
        || arguments.stream().anyMatch(PostgresFunction::isCatalogReference)) {
      return false;
    }
    return isImmutable()
        ? !parallel.equals("r")
        : parallel.equals("s")
            && !arguments.isEmpty()
            && (!NAMING.containsAll(arguments) || PARSED.contains(result));
  }

  private static PostgresFunction of(ResultSet row) throws SQLException {
    return new PostgresFunction(
        row.getString("proname"),
        row.getBoolean("one_value"),
        row.getString("volatility"),
        row.getBoolean("strict"),
        row.getBoolean("proleakproof"),
        row.getString("proparallel"),
        Code.valueOf(row.getString("code")),
        row.getBoolean("operator"),
        List.of((String[]) row.getArray("arguments").getArray()),
        row.getString("result"));
  }
}
