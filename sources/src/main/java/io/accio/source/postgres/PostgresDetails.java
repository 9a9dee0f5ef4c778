package io.accio.source.postgres;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.accio.catalog.Table;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.DetailsCollector;
import io.accio.source.detail.SchemaQueries;
import io.accio.source.detail.SourceType;
import io.accio.source.detail.TableDetails;
import io.accio.source.detail.TableDetails.Attribute;
import io.accio.source.detail.TableDetails.Check;
import io.accio.source.detail.TableDetails.Deferral;
import io.accio.source.detail.TableDetails.ForeignKey;
import io.accio.source.detail.TableDetails.Generation;
import io.accio.source.detail.TableDetails.Index;
import io.accio.source.detail.TableDetails.IndexPart;
import io.accio.source.detail.TableDetails.QualifiedTable;
import io.accio.source.detail.TableDetails.Summary;
import io.accio.source.detail.TableDetails.Uniqueness;
import io.accio.source.jdbc.ResultSets;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a schema of any size in a few queries. */
final class PostgresDetails extends DetailReader {
  /**
   * Printing a view locks its tables until the statement ends, and the server has only so many
   * locks.
   */
  private static final int VIEWS_AT_ONCE = 100;

  private static final String WANTED =
      """
      c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = ?) [AND c.relname = ?]
        AND c.relkind IN ('r', 'p', 'v', 'm', 'f')""";

  private static final String TABLES =
      """
      SELECT c.oid, relname, relkind, relhassubclass, relhastriggers, description,
        CASE WHEN reltuples >= 0 THEN reltuples::int8 END AS tuples,
        CASE WHEN reltuples >= 0 AND relpages >= 0
          THEN relpages * current_setting('block_size')::int8 END AS bytes
      FROM pg_class c
      LEFT JOIN pg_description ON objoid = c.oid AND classoid = 'pg_class'::regclass AND objsubid = 0
      WHERE %s"""
          .formatted(WANTED);

  private static final String QUERIES =
      "SELECT id, pg_get_viewdef(id, true) FROM unnest(CAST(? AS oid[])) id";

  private static final String COLUMNS =
      """
      SELECT relname, attname, atttypid, atttypmod, attnotnull, attidentity, attgenerated,
        pg_get_expr(adbin, adrelid, true) AS expression, description
      FROM pg_class c
      JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
      LEFT JOIN pg_attrdef ON adrelid = c.oid AND adnum = attnum
      LEFT JOIN pg_description
        ON objoid = c.oid AND classoid = 'pg_class'::regclass AND objsubid = attnum
      WHERE %s
      ORDER BY attnum"""
          .formatted(WANTED);

  private static final String INDEXES =
      """
      SELECT c.relname, i.relname AS name, indisunique, indisvalid, indnkeyatts, amname,
        contype, condeferrable, condeferred, indkey::text, indoption::text,
        i.relpages * current_setting('block_size')::int8 AS bytes,
        pg_get_expr(indpred, indrelid, true) AS condition,
        pg_get_indexdef(indexrelid, 0, true) AS definition,
        ARRAY(SELECT CASE number WHEN 0 THEN pg_get_indexdef(indexrelid, place::int, true)
            ELSE (SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum = number) END
          FROM unnest(indkey) WITH ORDINALITY part (number, place) ORDER BY place) AS parts
      FROM pg_class c
      JOIN pg_index ON indrelid = c.oid
      JOIN pg_class i ON i.oid = indexrelid
      JOIN pg_am ON pg_am.oid = i.relam
      LEFT JOIN pg_constraint ON conrelid = c.oid AND conindid = indexrelid AND contype IN ('p', 'u')
      WHERE %s"""
          .formatted(WANTED);

  /** A key to a partitioned table has a copy for each partition, which only serves its triggers. */
  private static final String CONSTRAINTS =
      """
      SELECT c.relname, conname, contype, condeferrable, condeferred, convalidated,
        confupdtype, confdeltype, confmatchtype, nspname, target.relname AS target,
        pg_get_expr(conbin, conrelid, true) AS condition, %s AS own, %s AS theirs
      FROM pg_class c
      JOIN pg_constraint k ON conrelid = c.oid AND contype IN ('f', 'c')
      LEFT JOIN pg_class target ON target.oid = confrelid
      LEFT JOIN pg_namespace n ON n.oid = target.relnamespace
      WHERE %s AND NOT EXISTS (SELECT FROM pg_constraint WHERE oid = k.conparentid AND conrelid = c.oid)"""
          .formatted(names("conrelid", "conkey"), names("confrelid", "confkey"), WANTED);

  private static final String INDEXED_TABLES =
      """
      SELECT i.relname, (SELECT relname FROM pg_class WHERE oid = indrelid)
      FROM pg_class i JOIN pg_index ON indexrelid = i.oid
      WHERE i.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = ?)""";

  private static final String REFERENCING =
      """
      SELECT DISTINCT nspname, relname
      FROM pg_constraint JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace
      WHERE confrelid = (SELECT oid FROM pg_class
        WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = ?) AND relname = ?)""";

  private static final String TYPES =
      """
      SELECT typnamespace::regnamespace || '.' || quote_ident(typname) AS sql_name, nspname, typname,
        ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) AS labels,
        users.*
      FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace, LATERAL (
        SELECT array_agg(place.nspname::text) AS schemas, array_agg(relname::text) AS tables
        FROM pg_depend JOIN pg_class c ON c.oid = objid JOIN pg_namespace place ON place.oid = relnamespace
        WHERE refclassid = 'pg_type'::regclass AND refobjid IN (t.oid, t.typarray)
          AND classid = 'pg_class'::regclass) users
      WHERE typtype IN ('e', 'b', 'r', 'm') AND typinput <> 'array_in'::regproc
        AND nspname !~ '^pg_' AND typname <> 'citext'""";

  private final PostgresCatalog catalog;

  PostgresDetails(PostgresCatalog catalog) {
    super(catalog);
    this.catalog = catalog;
  }

  @Override
  public List<TableDetails> tables(Connection connection, String schema, @Nullable String only)
      throws SQLException {
    SchemaQueries queries = new SchemaQueries(connection, schema, only);
    DetailsCollector details = new DetailsCollector();
    collectTables(queries, details);
    if (details.details().isEmpty()) {
      return List.of();
    }
    Map<String, SqlType> types = new HashMap<>();
    queries.forEach(
        COLUMNS, row -> details.column(row.getString("relname"), column(connection, row, types)));
    queries.forEach(INDEXES, row -> collectIndex(row, details));
    queries.forEach(CONSTRAINTS, row -> collectConstraint(row, details));
    return details.details();
  }

  @Override
  public Map<String, String> indexedTables(Connection connection, String schema)
      throws SQLException {
    Map<String, String> tables = new HashMap<>();
    new SchemaQueries(connection, schema, null)
        .forEach(INDEXED_TABLES, row -> tables.put(row.getString(1), row.getString(2)));
    return tables;
  }

  @Override
  public List<QualifiedTable> referencing(Connection connection, QualifiedTable target)
      throws SQLException {
    return ResultSets.query(
        connection,
        REFERENCING,
        row -> new QualifiedTable(row.getString(1), row.getString(2)),
        target.schema(),
        target.table());
  }

  @Override
  public boolean hasTypes() {
    return true;
  }

  @Override
  public List<SourceType> types(Connection connection) throws SQLException {
    return ResultSets.query(
        connection,
        TYPES,
        row ->
            new SourceType(
                row.getString("sql_name"),
                row.getString("nspname"),
                row.getString("typname"),
                texts(row, "labels"),
                Streams.zip(
                        texts(row, "schemas").stream(),
                        texts(row, "tables").stream(),
                        QualifiedTable::new)
                    .toList()));
  }

  private static void collectTables(SchemaQueries queries, DetailsCollector details)
      throws SQLException {
    record Listed(String oid, String name, Table.Form form, Summary summary, boolean triggers) {}
    List<Listed> tables = new ArrayList<>();
    queries.forEach(
        TABLES,
        row ->
            tables.add(
                new Listed(
                    row.getString("oid"),
                    row.getString("relname"),
                    PostgresCatalog.form(row),
                    new Summary(
                        row.getString("description"),
                        null,
                        SchemaQueries.count(row, "tuples"),
                        SchemaQueries.count(row, "bytes")),
                    row.getBoolean("relhastriggers"))));
    List<String> views =
        tables.stream()
            .filter(
                each -> each.form == Table.Form.VIEW || each.form == Table.Form.MATERIALIZED_VIEW)
            .map(Listed::oid)
            .toList();
    Map<String, String> definitions = new HashMap<>();
    for (List<String> some : Lists.partition(views, VIEWS_AT_ONCE)) {
      ResultSets.query(
          queries.connection(),
          QUERIES,
          row -> definitions.put(row.getString(1), row.getString(2)) == null,
          "{" + String.join(",", some) + "}");
    }
    for (Listed table : tables) {
      details.table(
          table.name,
          table.form,
          table.summary.withQuery(definitions.get(table.oid)),
          table.triggers);
    }
  }

  /**
   * @param known the types that have been asked about, by oid and modifier
   */
  private Attribute column(Connection connection, ResultSet row, Map<String, SqlType> known)
      throws SQLException {
    String oid = row.getString("atttypid");
    int modifier = row.getInt("atttypmod");
    // The one type that has another oid here than there is citext.
    SqlType builtIn =
        PgType.withOid(Long.parseLong(oid))
            .filter(type -> !type.name().endsWith("citext"))
            .flatMap(type -> type.type(modifier))
            .orElse(null);
    SqlType type = builtIn == null ? known.get(oid + " " + modifier) : builtIn;
    if (type == null) {
      type = catalog.value(connection, oid, Integer.toString(modifier)).type();
      known.put(oid + " " + modifier, type);
    }
    return new Attribute(
        row.getString("attname"),
        type,
        builtIn == null ? PgType.modifierOf(type) : modifier,
        row.getBoolean("attnotnull"),
        switch (row.getString("attidentity") + row.getString("attgenerated")) {
          case "" -> Generation.DEFAULT;
          case "a" -> Generation.IDENTITY_ALWAYS;
          case "d" -> Generation.IDENTITY_BY_DEFAULT;
          default -> Generation.STORED;
        },
        row.getString("expression"),
        row.getString("description"));
  }

  private static void collectIndex(ResultSet row, DetailsCollector details) throws SQLException {
    String definition = row.getString("definition");
    if (definition == null) {
      // It has been dropped since the statement began.
      return;
    }
    List<String> texts = texts(row, "parts");
    List<String> numbers = Splitter.on(' ').splitToList(row.getString("indkey"));
    List<String> options = Splitter.on(' ').splitToList(row.getString("indoption"));
    List<IndexPart> parts = new ArrayList<>();
    for (int i = 0; i < texts.size(); i++) {
      boolean included = i >= row.getInt("indnkeyatts");
      int flags = included ? 0 : Integer.parseInt(options.get(i));
      parts.add(
          new IndexPart(
              texts.get(i),
              !numbers.get(i).equals("0"),
              (flags & 1) != 0,
              (flags & 2) != 0,
              included));
    }
    String method = row.getString("amname");
    int using = definition.indexOf(" USING " + method + " (");
    details.index(
        row.getString("relname"),
        new Index(
            row.getString("name"),
            switch (Objects.requireNonNullElse(row.getString("contype"), "")) {
              case "p" -> Uniqueness.PRIMARY_KEY;
              case "u" -> Uniqueness.UNIQUE_CONSTRAINT;
              default -> row.getBoolean("indisunique") ? Uniqueness.UNIQUE : Uniqueness.NONE;
            },
            method,
            parts,
            row.getString("condition"),
            using < 0 ? null : definition.substring(using + " USING ".length()),
            deferral(row),
            row.getBoolean("indisvalid"),
            row.getLong("bytes")));
  }

  private static void collectConstraint(ResultSet row, DetailsCollector details)
      throws SQLException {
    String table = row.getString("relname");
    String name = row.getString("conname");
    boolean valid = row.getBoolean("convalidated");
    String condition = row.getString("condition");
    if (condition != null) {
      details.check(table, new Check(name, condition, texts(row, "own"), valid));
    } else if (row.getString("contype").equals("f")) {
      details.foreignKey(
          table,
          new ForeignKey(
              name,
              texts(row, "own"),
              new QualifiedTable(row.getString("nspname"), row.getString("target")),
              texts(row, "theirs"),
              row.getString("confupdtype").charAt(0),
              row.getString("confdeltype").charAt(0),
              row.getString("confmatchtype").equals("f"),
              deferral(row),
              valid));
    }
  }

  private static Deferral deferral(ResultSet row) throws SQLException {
    if (row.getBoolean("condeferred")) {
      return Deferral.BY_DEFAULT;
    }
    return row.getBoolean("condeferrable") ? Deferral.ON_REQUEST : Deferral.NEVER;
  }

  private static List<String> texts(ResultSet row, String column) throws SQLException {
    Array array = row.getArray(column);
    return array == null ? List.of() : Arrays.asList((String[]) array.getArray());
  }

  /** SQL for the names of a table's columns, from an array of their numbers. */
  private static String names(String table, String numbers) {
    return """
        ARRAY(SELECT attname::text FROM unnest(%s) WITH ORDINALITY part (number, place)
          JOIN pg_attribute ON attrelid = %s AND attnum = number ORDER BY place)"""
        .formatted(numbers, table);
  }
}
