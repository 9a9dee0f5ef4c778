package io.accio.parse;

import io.accio.types.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as written. It holds no state, so it may be bound and run any number of times. */
public interface Statement {
  /** Parses text that holds exactly one statement. {@link Script} cuts up text that holds more. */
  static Statement parse(String sql) {
    return StatementParser.whole(sql, StatementParser::statement);
  }

  /**
   * Likewise, in any flavor.
   *
   * @param declared the types of its first parameters; the unknown type leaves one open
   */
  static Statement parse(String sql, SqlFlavor flavor, List<SqlType> declared) {
    return StatementParser.whole(sql, flavor, parser -> parser.statement(flavor, declared));
  }

  default int parameterCount() {
    return 0;
  }

  /** One that gives rows. */
  interface Read extends Statement {}

  /** One that changes what Accio stores, and so cannot run in a read-only session. */
  interface Change extends Statement {}

  /** One that creates, refreshes or drops a view, a local table or a replica. */
  sealed interface Definition extends Change {}

  /** One that makes something new. */
  sealed interface Create extends Definition {}

  /**
   * A query: SELECT, VALUES, TABLE or WITH.
   *
   * @param text the whole statement that it stands in, where its errors point
   * @param maxRows the caller's limit on the answer, beside any of the query's own; zero for none
   */
  record Select(QueryText text, Query query, int parameterCount, long maxRows) implements Read {
    public Select(QueryText text, Query query, int parameterCount) {
      this(text, query, parameterCount, 0);
    }

    /** Parses text that must be a query. */
    public static Select parse(String sql) {
      return StatementParser.whole(sql, StatementParser::select);
    }

    public Select withMaxRows(long rows) {
      return new Select(text, query, parameterCount, rows);
    }
  }

  /** EXPLAIN of a query. */
  record Explain(boolean analyze, Select query) implements Read {
    @Override
    public int parameterCount() {
      return query.parameterCount();
    }
  }

  /** EXPLAIN MATERIALIZED VIEW. */
  record ExplainView(OwnName view) implements Read {}

  /** SUBSCRIBE; with no epoch it starts with the current rows. */
  record Subscribe(OwnName view, @Nullable Long after, boolean progress) implements Read {}

  /** SHOW, or with no setting SHOW ALL. */
  record Show(@Nullable Name setting) implements Read {}

  /** SHOW TABLES, perhaps of one source or one of its schemas. */
  record ShowTables(List<Name> place) implements Read {}

  /** DESCRIBE. */
  record Describe(List<Name> table) implements Read {}

  /** Nothing but comments and semicolons. */
  record Empty() implements Statement {}

  /** UNLISTEN. No session can listen, so there is nothing to do. */
  record Unlisten() implements Statement {}

  /**
   * SET. It has no values for DEFAULT.
   *
   * @param local whether it lasts only as long as the transaction
   */
  record Set(Name setting, List<String> values, boolean local) implements Statement {}

  /** RESET, or with no setting RESET ALL. */
  record Reset(@Nullable Name setting) implements Statement {}

  /**
   * CREATE MATERIALIZED VIEW.
   *
   * @param refreshInterval as the user wrote it
   * @param querySql the query alone, which is what the store keeps
   */
  record CreateView(
      OwnName name,
      boolean ifNotExists,
      List<Name> columns,
      @Nullable String refreshInterval,
      Select query,
      String querySql)
      implements Create {}

  /** REFRESH MATERIALIZED VIEW. */
  record RefreshView(OwnName view) implements Definition {}

  /**
   * CREATE VIEW.
   *
   * @param querySql the query alone, which is what the store keeps
   */
  record CreatePlainView(
      OwnName name, boolean replace, List<Name> columns, Select query, String querySql)
      implements Create {}

  /**
   * CREATE REPLICA.
   *
   * @param columns none for all
   */
  record CreateReplica(
      QueryText text,
      List<Name> table,
      boolean replace,
      boolean ifNotExists,
      List<Name> columns,
      List<Clause> partitionBy,
      List<Name> orderBy)
      implements Create {}

  /** REFRESH REPLICA. */
  record RefreshReplica(List<Name> table, @Nullable Clause where) implements Definition {}

  /** DROP REPLICA. */
  record DropReplica(List<List<Name>> tables, boolean ifExists) implements Definition {}

  /**
   * An expression over one row of a statement's table.
   *
   * @param text the whole statement, where its errors point
   * @param sql the expression alone, which is what the store keeps
   */
  record Clause(QueryText text, Expression expression, String sql) {
    public static Clause parse(String sql) {
      return StatementParser.whole(sql, StatementParser::clause);
    }
  }

  /** CREATE TABLE. */
  record CreateTable(
      QueryText text,
      OwnName name,
      boolean ifNotExists,
      List<ColumnDefinition> columns,
      List<Name> primaryKey)
      implements Create {}

  /** CREATE TABLE AS. */
  record CreateTableAs(
      OwnName name, boolean ifNotExists, List<Name> columns, Select query, boolean withData)
      implements Create {
    @Override
    public int parameterCount() {
      return query.parameterCount();
    }
  }

  /** A column in CREATE TABLE. */
  record ColumnDefinition(
      Name name,
      TypeName type,
      boolean notNull,
      @Nullable Expression defaultValue,
      @Nullable String defaultSql) {}

  /** ALTER … RENAME TO. */
  record Rename(Kind kind, OwnName name, boolean ifExists, Name to) implements Definition {}

  /** DROP of tables or of either kind of view. */
  record Drop(Kind kind, List<OwnName> names, boolean ifExists, boolean cascade)
      implements Definition {}

  /** The kinds of thing that Accio holds itself. They share one set of names. */
  enum Kind {
    TABLE,
    VIEW,
    MATERIALIZED_VIEW;

    @Override
    public String toString() {
      return name().replace('_', ' ');
    }
  }

  /** One that changes a local table's rows. */
  interface RowChange extends Change {
    OwnName table();
  }

  /** INSERT, UPDATE or DELETE. */
  sealed interface Write extends RowChange {

    QueryText text();
  }

  /** INSERT; with no columns named, the rows fill the table's first columns. */
  record Insert(
      OwnName table,
      List<Name> columns,
      Query rows,
      @Nullable OnConflict onConflict,
      QueryText text,
      int parameterCount)
      implements Write {}

  /**
   * INSERT's ON CONFLICT.
   *
   * @param alias what its expressions call the table
   * @param key the columns that it names, if any
   * @param assignments none for DO NOTHING
   */
  record OnConflict(
      Name alias,
      List<Name> key,
      @Nullable Name constraint,
      List<Assignment> assignments,
      @Nullable Expression where,
      int at) {
    public boolean updates() {
      return !assignments.isEmpty();
    }
  }

  /** UPDATE. */
  record Update(
      OwnName table,
      Name alias,
      List<Assignment> assignments,
      @Nullable Expression where,
      QueryText text,
      int parameterCount)
      implements Write {}

  /** An entry of UPDATE's SET. */
  record Assignment(Name column, Expression value) {}

  /** DELETE. */
  record Delete(
      OwnName table, Name alias, @Nullable Expression where, QueryText text, int parameterCount)
      implements Write {}

  /** TRUNCATE, as a DELETE for each of its tables. */
  record Truncate(List<Delete> tables) implements Change {}

  /**
   * PREPARE.
   *
   * @param types those declared for its first parameters, to which the body casts them
   */
  record Prepare(Name name, List<TypeName> types, Statement body) implements Statement {}

  /** EXECUTE, which reads or changes as the statement that it names does. */
  record Execute(Name name, List<Expression> arguments, QueryText text, int parameterCount)
      implements Statement {}

  /** EXPLAIN of a prepared query. */
  record ExplainExecute(boolean analyze, Execute query) implements Read {
    @Override
    public int parameterCount() {
      return query.parameterCount();
    }
  }

  /** DEALLOCATE, or with no name DEALLOCATE ALL. */
  record Deallocate(@Nullable Name name) implements Statement {}

  /** DISCARD. A session keeps no plans or sequences of its own. */
  enum Discard implements Statement {
    ALL,
    TEMP,
    PLANS,
    SEQUENCES
  }
}
