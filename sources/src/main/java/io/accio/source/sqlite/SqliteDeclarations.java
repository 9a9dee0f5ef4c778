package io.accio.source.sqlite;

import io.accio.catalog.Declarations;
import io.accio.catalog.Table;
import io.accio.source.jdbc.JdbcDeclarations;
import io.accio.source.jdbc.ResultSets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Asks SQLite's pragmas, where its driver would take the tables' SQL apart by patterns. */
final class SqliteDeclarations implements Declarations {
  private static final String PRIMARY_KEY =
      "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk";

  private static final String INDEXES =
      """
      SELECT i.name, i."unique", c.seqno + 1, c.name, c."desc",
        CASE WHEN i.partial THEN
          (SELECT substr(sql, instr(upper(sql), 'WHERE') + 6) FROM sqlite_schema WHERE name = i.name)
        END
      FROM pragma_index_list(?) i, pragma_index_xinfo(i.name) c
      WHERE c.key""";

  /** A key has its parent's names in any case, and no columns if it refers to the primary key. */
  private static final String REFERENCES =
      """
      SELECT child.name || '_fkey' || k.id, k.seq + 1, child.name, k."from", parent.name, c.name,
        k.on_update, k.on_delete
      FROM sqlite_schema child, pragma_foreign_key_list(child.name) k,
        pragma_table_list(k."table") parent, pragma_table_xinfo(parent.name) c
      WHERE child.type = 'table' AND coalesce(c.name = k."to" COLLATE NOCASE, c.pk = k.seq + 1)""";

  @Override
  public Optional<PrimaryKey> primaryKey(Connection connection, Table table) throws SQLException {
    List<String> columns = ResultSets.strings(connection, PRIMARY_KEY, table.name());
    return columns.isEmpty() ? Optional.empty() : Optional.of(new PrimaryKey(null, columns));
  }

  @Override
  public List<IndexColumn> indexes(Connection connection, Table table) throws SQLException {
    return ResultSets.query(
        connection,
        INDEXES,
        row ->
            new IndexColumn(
                row.getString(1),
                row.getBoolean(2),
                row.getInt(3),
                row.getString(4),
                row.getBoolean(5),
                row.getString(6)),
        table.name());
  }

  @Override
  public List<Reference> referencesFrom(Connection connection, Table table) throws SQLException {
    return references(connection, "child", table);
  }

  @Override
  public List<Reference> referencesTo(Connection connection, Table table) throws SQLException {
    return references(connection, "parent", table);
  }

  private static List<Reference> references(Connection connection, String side, Table table)
      throws SQLException {
    return ResultSets.query(
        connection,
        REFERENCES + " AND " + side + ".name = ?",
        row -> reference(row, table.schema()),
        table.name());
  }

  private static Reference reference(ResultSet row, String schema) throws SQLException {
    return new Reference(
        row.getString(1),
        row.getInt(2),
        new Place(schema, row.getString(3), row.getString(4)),
        new Place(schema, row.getString(5), row.getString(6)),
        JdbcDeclarations.rule(row.getString(7)),
        JdbcDeclarations.rule(row.getString(8)),
        DatabaseMetaData.importedKeyNotDeferrable);
  }
}
