package io.accio.source.postgres;

import io.accio.catalog.Column;
import io.accio.catalog.Declarations;
import io.accio.catalog.JdbcTypes;
import io.accio.catalog.Routines;
import io.accio.catalog.Table;
import io.accio.catalog.Table.Form;
import io.accio.catalog.TableEntry;
import io.accio.dialect.Syntax;
import io.accio.dialect.postgres.PostgresCollations;
import io.accio.dialect.postgres.PostgresEncoding;
import io.accio.dialect.postgres.PostgresSettings;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.DetailedCatalog;
import io.accio.source.jdbc.JdbcDeclarations;
import io.accio.source.jdbc.ResultSets;
import io.accio.source.jdbc.TableColumn;
import io.accio.types.Collation;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.QueryExecutor;

/** Reads {@code pg_catalog}, by index look-ups only. */
record PostgresCatalog(String source, Syntax syntax, PostgresCollations collations)
    implements DetailedCatalog {
  /** Puts the account's own search path back for the length of one statement. */
  private static final String DEFAULT_SCHEMA =
      "SELECT set_config('search_path', NULL, true), coalesce(current_schema(), 'public')";

  private static final String SCHEMAS =
      """
      SELECT nspname FROM pg_namespace
      WHERE nspname !~ '^pg_(toast|temp_)' AND has_schema_privilege(oid, 'USAGE')
      ORDER BY 1""";

  private static final String TABLES =
      """
      SELECT relname, relkind, relhassubclass
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE nspname = ? AND relkind IN ('r', 'p', 'v', 'm', 'f')
      ORDER BY 1""";

  /**
   * Whether a bare {@code =} is citext's own, and folds case as we do. The letters are I, İ, É, Σ
   * and Σ again, which the locales C and Turkish and those of ICU each treat in another way.
   */
  private static final String CITEXT_IS_OURS =
      """
      CASE WHEN pg_type_is_visible(oid) AND getdatabaseencoding() = 'UTF8'
        THEN lower(convert_from(decode('49c4b0c389cea3cea3', 'hex'), 'UTF8') COLLATE "default")
          = convert_from(decode('6969c3a9cf83cf83', 'hex'), 'UTF8') END""";

  private static final String TYPE =
      """
      base.modifier, base.arrays, base.depth > base.arrays AS domain,
      (SELECT typname FROM pg_type
       WHERE oid = base.type AND typnamespace = 'pg_catalog'::regnamespace) AS built_in,
      (SELECT typnamespace::regnamespace || '.' || quote_ident(typname) FROM pg_type
        WHERE oid = base.type) AS sql_name,
      (SELECT CASE typname WHEN 'money' THEN %s WHEN 'citext' THEN %s END FROM pg_type
        WHERE oid = base.type) AS like_ours,
      (SELECT array_agg(enumlabel::text ORDER BY enumsortorder) FROM pg_enum
       WHERE enumtypid = base.type) AS labels,
      (SELECT typrelid FROM pg_type WHERE oid = base.type AND typtype = 'c') AS composite"""
          .formatted(PostgresSettings.SHOWS_DOLLARS, CITEXT_IS_OURS);

  /** The recursion steps through domains and arrays to the type beneath them. */
  private static final String BASE =
      """
      CROSS JOIN LATERAL (
        WITH RECURSIVE step(type, modifier, arrays, depth) AS (
          SELECT a.atttypid, a.atttypmod, 0, 0
          UNION ALL
          SELECT beneath.* FROM step, LATERAL (
            SELECT CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
              CASE typtype WHEN 'd' THEN typtypmod ELSE modifier END,
              arrays + (typtype <> 'd')::int, depth + 1
            FROM pg_type
            WHERE oid = step.type AND (typtype = 'd' OR typinput = 'array_in'::regproc)
            LIMIT 1) beneath)
        SELECT * FROM step ORDER BY depth DESC LIMIT 1) base""";

  private static final String VALUE =
      "SELECT %s FROM (SELECT ?::oid AS atttypid, ?::int AS atttypmod) a %s".formatted(TYPE, BASE);

  private static final String ATTRIBUTES =
      """
      SELECT c.relkind, c.relhassubclass, c.relkind = 'v' OR c.relrowsecurity AS runs_code, a.attname,
        a.attnotnull AND NOT EXISTS (
          SELECT FROM pg_constraint
          WHERE conrelid = c.oid AND contype = 'n' AND NOT convalidated) AS required,
        (SELECT array_position(conkey, a.attnum) FROM pg_constraint
         WHERE conrelid = c.oid AND contype = 'p' AND (
           SELECT bool_and(has_column_privilege(c.oid, part, 'SELECT')) FROM unnest(conkey) part
        )) AS key_position,
        (SELECT collisdeterministic FROM pg_collation
         WHERE oid = a.attcollation AND oid <> 100) AS deterministic,
        blind.name AS collation, blind.usable AS collation_usable, blind.fields ->> 'collicurules' AS collation_rules,
        coalesce(blind.fields ->> 'colllocale', blind.fields ->> 'colliculocale', blind.fields ->> 'collcollate') AS locale,
        %s
      FROM pg_class c
      JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
      LEFT JOIN LATERAL (
        SELECT collnamespace::regnamespace || '.' || quote_ident(collname) AS name, to_jsonb(k) AS fields,
          has_schema_privilege(collnamespace, 'USAGE') AS usable
        FROM pg_collation k WHERE k.oid = a.attcollation AND NOT collisdeterministic) blind ON true
      %s
      """
          .formatted(TYPE, BASE);

  static final String COLUMNS =
      ATTRIBUTES
          + """
          WHERE c.relname = ? AND c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = ?)
            AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
          ORDER BY a.attnum""";

  private static final String FIELDS =
      ATTRIBUTES + "WHERE c.oid = CAST(? AS oid) ORDER BY a.attnum";

  /**
   * Looks through the parse trees of a view and of those beneath it, for {@code current_date} and
   * its kin, for a user's function that is not immutable, and for a built-in one or a cast through
   * text where a timestamptz may reach it. The numbers are the types that hold one.
   */
  private static final String READS_TIME_ZONE =
      """
      WITH RECURSIVE rules(oid, tree) AS (
        SELECT r.oid, ev_action::text COLLATE "C" FROM pg_rewrite r WHERE ev_class = CAST(? AS regclass)
        UNION
        SELECT r.oid, ev_action::text COLLATE "C" FROM rules
        JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = rules.oid
          AND d.refclassid = 'pg_class'::regclass
        JOIN pg_class c ON c.oid = d.refobjid AND c.relkind = 'v'
        JOIN pg_rewrite r ON r.ev_class = c.oid)
      SELECT 1 FROM rules,
        LATERAL (SELECT tree ~ ' (1184|1185|1266|3910|3911|4534)[ )]|:varattno 0 ' AS instants) has
      WHERE tree ~ 'SQLVALUEFUNCTION :op [0-25-8] '
        OR instants AND tree ~ 'COERCEVIAIO|InRangeFunc [1-9]'
        OR EXISTS (
          SELECT FROM regexp_matches(tree, ':(?:funcid|opfuncid|aggfnoid|winfnoid) ([0-9]+)', 'g') id
          JOIN pg_proc f ON f.oid = id[1]::oid
          WHERE (provolatile <> 'i' OR prokind = 'a' AND proname ~ 'json') AND proname <> 'now'
            AND (instants OR f.oid >= 16384 OR proname = 'current_setting'))""";

  private static final String SECOND_DIGITS =
      """
      SELECT modifier FROM (%s) c
      WHERE attname = ? AND built_in IN ('time', 'timestamp', 'timestamptz') AND modifier >= 0"""
          .formatted(COLUMNS);

  @Override
  public Optional<Integer> secondDigits(Connection connection, Table table, String column)
      throws SQLException {
    return ResultSets.query(
            connection, SECOND_DIGITS, row -> row.getInt(1), table.name(), table.schema(), column)
        .stream()
        .findFirst();
  }

  @Override
  public boolean dependsOnTimeZone(Connection connection, Table view) throws SQLException {
    return view.form() == Form.NATIVE_QUERY
        || !ResultSets.query(connection, READS_TIME_ZONE, row -> row.getInt(1), view.from())
            .isEmpty();
  }

  @Override
  public String defaultSchema(Connection connection) throws SQLException {
    return ResultSets.query(connection, DEFAULT_SCHEMA, row -> row.getString(2)).get(0);
  }

  @Override
  public List<String> schemas(Connection connection) throws SQLException {
    return ResultSets.strings(connection, SCHEMAS);
  }

  @Override
  public boolean isSystemSchema(String schema) {
    return schema.startsWith("pg_") || schema.equals("information_schema");
  }

  @Override
  public List<TableEntry> tables(Connection connection, String schema) throws SQLException {
    return ResultSets.query(
        connection, TABLES, row -> new TableEntry(row.getString("relname"), form(row)), schema);
  }

  @Override
  public DetailReader detailReader() {
    return new PostgresDetails(this);
  }

  @Override
  public Declarations declarations() {
    return new JdbcDeclarations(JdbcDeclarations.Schemas.SCHEMAS);
  }

  @Override
  public Optional<Table> table(Connection connection, String schema, String name)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(COLUMNS)) {
      statement.setString(1, name);
      statement.setString(2, schema);
      return table(connection, schema, name, statement.executeQuery());
    }
  }

  Optional<Table> table(Connection connection, String schema, String name, ResultSet columns)
      throws SQLException {
    PostgresEncoding encoding = PostgresEncoding.of(connection);
    return TableColumn.assemble(
        source,
        schema,
        name,
        syntax.identifier(schema) + "." + syntax.identifier(name),
        ResultSets.read(columns, row -> column(connection, row, encoding)));
  }

  @Override
  public boolean isUnchanged(Connection connection, Table table) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(COLUMNS)) {
      statement.setString(1, table.name());
      statement.setString(2, table.schema());
      return isUnchanged(connection, table, statement.executeQuery());
    }
  }

  /** Given the rows of {@link #COLUMNS}. It throws if the table must not be read. */
  boolean isUnchanged(Connection connection, Table table, ResultSet columns) throws SQLException {
    PostgresEncoding encoding = PostgresEncoding.of(connection);
    List<TableColumn> described = new ArrayList<>();
    boolean runsCode = false;
    while (columns.next()) {
      described.add(column(connection, columns, encoding));
      runsCode = columns.getBoolean("runs_code");
    }
    if (runsCode) {
      SearchPathCheck.require(connection, table);
    }
    return TableColumn.assemble(source, table.schema(), table.name(), table.from(), described)
        .equals(Optional.of(table));
  }

  /** Describes a computed value of some type as if it were a column. */
  Column value(Connection connection, String type, String modifier) throws SQLException {
    PostgresEncoding encoding = PostgresEncoding.of(connection);
    Column column =
        ResultSets.query(connection, VALUE, row -> type(connection, row, encoding), type, modifier)
            .get(0)
            .column("value", true, null);
    return encoding.normalize(column);
  }

  @Override
  public Optional<Routines> routines() {
    return Optional.of(new PostgresRoutines(this));
  }

  /** A prepared statement would take the operator {@code ?} for a parameter. */
  @Override
  public List<Column> describe(Connection connection, String sql) throws SQLException {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(PostgresDialect.USE_OWN_SEARCH_PATH);
      int flags = QueryExecutor.QUERY_DESCRIBE_ONLY | QueryExecutor.QUERY_ONESHOT;
      if (!statement.unwrap(BaseStatement.class).executeWithFlags(sql, flags)) {
        return List.of();
      }
      ResultSetMetaData result = statement.getResultSet().getMetaData();
      return JdbcTypes.columns(result, position -> PostgresType.of(result, position));
    }
  }

  static Form form(ResultSet row) throws SQLException {
    return switch (row.getString("relkind")) {
      case "v" -> Form.VIEW;
      case "m" -> Form.MATERIALIZED_VIEW;
      case "f" -> Form.FOREIGN;
      case "p" -> Form.PARENT;
      default -> row.getBoolean("relhassubclass") ? Form.PARENT : Form.TABLE;
    };
  }

  private PostgresType type(Connection connection, ResultSet row, PostgresEncoding encoding)
      throws SQLException {
    String composite = row.getString("composite");
    List<Column> fields =
        composite == null
            ? List.of()
            : ResultSets.query(
                connection,
                FIELDS,
                field -> column(connection, field, encoding).column(),
                composite);
    Array labels = row.getArray("labels");
    return new PostgresType(
        row.getString("built_in"),
        row.getString("sql_name"),
        row.getBoolean("like_ours"),
        row.getInt("modifier"),
        labels == null ? List.of() : List.of((String[]) labels.getArray()),
        row.getInt("arrays"),
        row.getBoolean("domain"),
        fields);
  }

  private TableColumn column(Connection connection, ResultSet row, PostgresEncoding encoding)
      throws SQLException {
    Form form = form(row);
    // Neither a foreign table nor one that merely inherits is held to its constraints.
    boolean enforced = form == Form.TABLE || row.getString("relkind").equals("p");
    Column column =
        type(connection, row, encoding)
            .column(
                row.getString("attname"),
                !(enforced && row.getBoolean("required")),
                (Boolean) row.getObject("deterministic"));
    return new TableColumn(
        form,
        encoding.normalize(withOwnEquality(column, row, encoding)),
        enforced ? row.getInt("key_position") : 0);
  }

  /** A string under a nondeterministic collation is read with that, and not with "C". */
  private Column withOwnEquality(Column column, ResultSet row, PostgresEncoding encoding)
      throws SQLException {
    String name = row.getString("collation");
    if (name == null || !Collation.appliesTo(column.type())) {
      return column;
    }
    String locale =
        row.getString("collation_rules") == null ? row.getString("locale") : Collation.TAILORED;
    Collation collation = new Collation(name, locale, false);
    if (encoding.isUtf8() && row.getBoolean("collation_usable")) {
      collations.add(collation);
    }
    String read = column.read().replace(PostgresType.BY_CODE_POINT, "");
    return Column.converted(column.name(), collation.on(column.type()), column.nullable(), read);
  }
}
