package io.accio.engine.catalog;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.ErrorCode;
import io.accio.config.SourceConfig;
import io.accio.core.PlanColumn;
import io.accio.core.catalog.SystemRelation;
import io.accio.engine.Session;
import io.accio.engine.store.Client;
import io.accio.setting.SearchPath;
import io.accio.setting.Settings;
import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The catalog's rows are true, for every kind of source, and for each user only their own. */
class SystemCatalogTest {
  private static final List<String> TABLES =
      List.of(
          "CREATE TABLE team (id int NOT NULL, code varchar(5) NOT NULL, PRIMARY KEY (id), UNIQUE (code))",
          """
          CREATE TABLE player (team int NOT NULL, shirt int NOT NULL, fee decimal(8, 2) DEFAULT 1.25,
            PRIMARY KEY (shirt, team), FOREIGN KEY (team) REFERENCES team (id))""",
          "CREATE INDEX player_by_fee ON player (fee)",
          "CREATE VIEW fees AS SELECT fee FROM player",
          "INSERT INTO team VALUES (1, 'a'), (2, 'b')");

  @TempDir static Path folder;
  private static Database postgres;
  private static Client client;

  @BeforeAll
  static void open() throws IOException {
    postgres = PostgresServer.reference().createDatabase();
    Map<String, Database> sources =
        Map.of(
            "pg", postgres,
            "maria", MariaDbServer.shared().createDatabase(),
            "lite", Database.sqlite(folder.resolve("lite.db")),
            "duck", Database.duckDb(folder.resolve("duck.duckdb")),
            "h2",
                new Database(
                    Database.Product.POSTGRES,
                    "jdbc:h2:" + folder.resolve("h2") + ";DATABASE_TO_LOWER=TRUE"));
    sources.values().forEach(database -> database.execute(TABLES));
    for (String name : List.of("pg", "duck", "h2")) {
      sources.get(name).execute("COMMENT ON COLUMN player.fee IS 'a year'");
    }
    sources
        .get("maria")
        .execute(
            "ALTER TABLE player MODIFY fee decimal(8, 2) DEFAULT 1.25 COMMENT 'a year'",
            "ANALYZE TABLE team");
    sources.get("lite").execute("ANALYZE");
    postgres.execute(
        """
        CREATE SCHEMA "Old Books";
        CREATE TYPE "Old Books".cover AS ENUM ('soft', 'hard');
        CREATE TYPE secrecy AS ENUM ('top');
        CREATE TABLE "Old Books".book (id int PRIMARY KEY, cover "Old Books".cover);
        CREATE TABLE dossier (level secrecy);
        INSERT INTO "Old Books".book VALUES (1, 'hard');
        ANALYZE team""");
    Path files = Files.createDirectory(folder.resolve("files"));
    Files.writeString(files.resolve("prices.csv"), "item,price\npen,2\n");
    Files.writeString(files.resolve("torn.parquet"), "no parquet");
    List<SourceConfig> all = new ArrayList<>(List.of(SourceConfig.of("files", "file:" + files)));
    sources.forEach((name, database) -> all.add(SourceConfig.of(name, database.url())));
    client = Client.open(folder.resolve("store"), all.toArray(SourceConfig[]::new));
  }

  @AfterAll
  static void close() {
    client.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite", "duck", "h2"})
  void showsWhatASourceDeclares(String source) {
    String player = "'%s.player'::regclass".formatted(source);
    assertThat(
            client.rows(
                """
                SELECT column_name, is_nullable, column_default ~ '1.25', numeric_scale = 2 FROM information_schema.columns
                WHERE table_schema = '%s' AND table_name = 'player' ORDER BY ordinal_position"""
                    .formatted(source)))
        .containsExactly("team|NO|null|f", "shirt|NO|null|f", "fee|YES|t|t");
    assertThat(
            client.rows(
                "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = "
                    + player
                    + " ORDER BY contype"))
        .satisfiesExactly(
            foreign ->
                assertThat(foreign)
                    .startsWith("FOREIGN KEY (team) REFERENCES " + source + ".team(id)"),
            primary -> assertThat(primary).isEqualTo("PRIMARY KEY (shirt, team)"));
    assertThat(
            client.rows(
                "SELECT conrelid::regclass, conindid::regclass::text ~ 'team_' FROM pg_constraint WHERE confrelid = '%s.team'::regclass"
                    .formatted(source)))
        .containsExactly(source + ".player|t");
    assertThat(
            client.value("SELECT pg_get_indexdef('%s.player_by_fee'::regclass)".formatted(source)))
        .isEqualTo("CREATE INDEX player_by_fee ON %s.player USING btree (fee)".formatted(source));
    assertThat(
            client.rows(
                "SELECT indkey FROM pg_index WHERE indrelid = '%s.team'::regclass AND indisunique ORDER BY indisprimary"
                    .formatted(source)))
        .containsExactly("2", "1");
    assertThat(client.value("SELECT col_description(" + player + ", 3)"))
        .isEqualTo(source.equals("lite") ? "null" : "a year");
    assertThat(
            client.value(
                "SELECT reltuples, pg_get_viewdef('%1$s.fees') ~* '^ ?select.*fee' FROM pg_class WHERE oid = '%1$s.team'::regclass"
                    .formatted(source)))
        .isEqualTo(source.equals("h2") ? "-1|null" : "2|t");
  }

  @Test
  void aWholeSchemaIsDescribedAsItsTablesAreAlone() {
    String columns =
        """
        SELECT attrelid::regclass, attname, format_type(atttypid, atttypmod), attnotnull, atthasdef,
          (SELECT string_agg(pg_get_constraintdef(oid), ', ' ORDER BY conname) FROM pg_constraint WHERE conrelid = attrelid)
        FROM pg_attribute""";
    List<String> alone = new ArrayList<>();
    for (String source : List.of("pg", "maria", "lite", "duck", "h2")) {
      alone.addAll(
          client.rows(
              columns
                  + " WHERE attrelid IN ('%1$s.player'::regclass, '%1$s.fees'::regclass)"
                      .formatted(source)));
    }
    assertThat(client.rows(columns)).containsAll(alone);
    assertThat(alone).hasSize(20);
  }

  @Test
  void aFileThatCannotBeReadIsListedWithoutColumns() {
    assertThat(
            client.rows(
                """
                SELECT relname, attname FROM pg_class c LEFT JOIN pg_attribute ON attrelid = c.oid
                WHERE relnamespace = 'files'::regnamespace ORDER BY 1, attnum"""))
        .containsExactly("prices|item", "prices|price", "torn|null");
    assertThat(client.session().takeWarnings().get(0).message())
        .startsWith("The listing leaves out the columns of files.torn.");
  }

  @Test
  void everyListedNameWorksInAQuery() {
    List<String> names =
        client.rows(
            """
            SELECT format('%I.%I.%I', current_database(), nspname, relname) FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind <> 'i' AND relname <> 'torn'""");
    assertThat(names)
        .contains(
            "accio.\"pg.Old Books\".book", "accio.accio.views", "accio.information_schema.columns")
        .noneMatch(name -> name.contains("pg.pg_catalog") || name.contains("maria.mysql"));
    for (String name : names) {
      List<String> listed =
          client.session().prepare("TABLE " + name).describe().columns().stream()
              .map(PlanColumn::name)
              .toList();
      assertThat(listed).as(name).isNotEmpty();
    }
    assertThat(
            client.value(
                "SELECT id FROM \"pg.Old Books\".book WHERE cover = 'hard'::\"pg.Old Books\".cover"))
        .isEqualTo("1");
  }

  @Test
  void everySystemRelationRunsAndHasTheColumnsOfPostgres() {
    String columns =
        """
        SELECT format('%s.%s', nspname, relname), string_agg(attname, ' ' ORDER BY attnum), min(relkind::text)
        FROM pg_namespace n JOIN pg_class c ON relnamespace = n.oid JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
        WHERE nspname IN ('pg_catalog', 'information_schema') AND relkind IN ('r', 'v') AND relname !~ '^(_|sql_)'
        GROUP BY 1""";
    assertThat(client.rows(columns))
        .containsExactlyInAnyOrderElementsOf(
            postgres.query(columns).stream().map(row -> String.join("|", row)).toList());
    try (Client alone = Client.open()) {
      for (String schema : SearchPath.SYSTEM_SCHEMAS) {
        SystemRelation.in(schema).stream()
            .filter(relation -> relation.asView().isPresent())
            .forEach(
                view ->
                    assertThat(alone.rows("TABLE " + view))
                        .as(view.toString())
                        .doesNotContainNull());
      }
    }
  }

  @Test
  void showsOwnTablesAndViews() {
    try (Client own = Client.open()) {
      own.run(
          "CREATE TABLE note (id int PRIMARY KEY, at timestamp(0) DEFAULT now() NOT NULL)",
          "INSERT INTO note (id) VALUES (1)",
          "CREATE VIEW ids AS SELECT id FROM note",
          "CREATE MATERIALIZED VIEW counted AS SELECT count(*) FROM note",
          "CREATE TEMPORARY TABLE ids (n int)");
      assertThat(
              own.rows(
                  "SELECT oid::regclass, relkind, relpersistence, reltuples, pg_get_viewdef(oid) FROM pg_class WHERE relnamespace IN (2200, 'pg_temp'::regnamespace)"))
          .containsExactlyInAnyOrder(
              "note|r|p|1|null",
              "note_pkey|i|p|1|null",
              "public.ids|v|p|-1|SELECT id FROM note",
              "counted|m|p|1|SELECT count(*) FROM note",
              "ids|r|t|0|null");
      assertThat(
              own.value(
                  "SELECT column_default, datetime_precision, is_nullable FROM information_schema.columns WHERE column_name = 'at'"))
          .isEqualTo("now()|0|NO");
      String oid = own.value("SELECT 'note'::regclass::oid");
      own.run("ALTER TABLE note RENAME TO memo");
      assertThat(own.value("SELECT " + oid + "::regclass")).isEqualTo("memo");

      own.run("PREPARE one AS SELECT 1", "BEGIN", "DECLARE two CURSOR WITH HOLD FOR SELECT 2");
      assertThat(
              own.value(
                  "SELECT p.name, c.name, is_holdable FROM pg_prepared_statements p, pg_cursors c"))
          .isEqualTo("one|two|t");
    }
  }

  @Test
  void systemTablesAreFoundAsInPostgres() {
    try (Client own = Client.open()) {
      own.fails("CREATE TABLE pg_class (id int)", ErrorCode.NOT_ALLOWED)
          .hasMessageContaining("public.pg_class");
      own.run(
          "SET search_path = public, pg_catalog, information_schema",
          "CREATE TABLE pg_am (id int)");
      assertThat(own.value("SELECT (SELECT count(*) FROM pg_am), count(*) > 0 FROM schemata"))
          .isEqualTo("0|t");
      own.run("RESET search_path");
      assertThat(own.value("SELECT count(*), 'public.pg_am'::regclass FROM pg_am"))
          .isEqualTo("7|public.pg_am");
      own.fails("TABLE pg_catalog.pg_clas", ErrorCode.UNKNOWN_TABLE)
          .hasMessageContaining("pg_class?");
      own.fails("SELECT 'a..b'::regclass", ErrorCode.INVALID_NAME);
      own.fails(
          "CREATE MATERIALIZED VIEW names AS SELECT relname FROM pg_class", ErrorCode.UNSUPPORTED);
    }
  }

  @Test
  void aUserSeesOnlyWhatTheyMayRead() {
    String hidden = client.value("SELECT 'pg.team'::regclass::oid");
    String key = client.value("SELECT oid FROM pg_constraint WHERE confrelid = " + hidden);
    client.rows("TABLE pg_attribute");
    client.run("CREATE USER scout", "GRANT SELECT ON pg.player, pg.fees TO scout");
    try (Session session = client.accio().session("scout", Settings.DEFAULT)) {
      Client scout = new Client(client.accio(), session);
      String everything =
          Stream.of(
                  "pg_namespace",
                  "pg_class",
                  "pg_attribute",
                  "pg_constraint",
                  "pg_type",
                  "pg_enum",
                  "pg_views WHERE schemaname = 'pg'")
              .map(table -> scout.value("SELECT * FROM " + table))
              .collect(joining("\n"));
      assertThat(everything)
          .contains("player_pkey")
          .doesNotContain(
              "team_pkey", "_fkey", "secrecy", "|top", "Old Books", "maria", "FROM player");
      assertThat(
              scout.value(
                  "SELECT %1$s::regclass, pg_table_is_visible(%1$s), pg_get_constraintdef(%2$s), to_regclass('pg.team'), (SELECT count(*) FROM pg_attribute WHERE attrelid = %1$s)"
                      .formatted(hidden, key)))
          .isEqualTo(hidden + "|null|null|null|0");
      assertThat(session.takeWarnings()).isEmpty();

      String tables = "SELECT count(*) FROM pg_tables WHERE schemaname = 'pg'";
      assertThat(scout.value(tables)).isEqualTo("1");
      client.run("REVOKE SELECT ON pg.player FROM scout");
      assertThat(scout.value(tables)).isEqualTo("0");
    }
  }
}
