package io.accio.cli;

import static java.util.stream.Collectors.toMap;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.workload.Layout;
import io.accio.workload.Loader;
import io.accio.workload.TableDefinition;
import io.accio.workload.server.Database;
import io.accio.workload.tpch.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** TPC-H in a configuration folder: the orders in a DuckDB file, and the rest in a SQLite file. */
final class DemoData {
  private static final double SCALE = 0.01;
  private static final String SHOP = "shop";
  private static final String CRM = "crm";
  private static final String SHOP_FILE = "shop.duckdb";
  private static final String CRM_FILE = "crm.sqlite";
  private static final String DRAFT = ".draft";
  private static final List<String> SHOP_TABLES = List.of("orders", "lineitem");

  private final Path folder;
  private final Tpch tpch = Tpch.quickAtScale(SCALE);
  private final Layout layout =
      new Layout(
          "demo",
          tpch.tables().stream()
              .map(TableDefinition::name)
              .collect(toMap(table -> table, table -> SHOP_TABLES.contains(table) ? SHOP : CRM)));

  DemoData(Path folder) {
    this.folder = folder;
  }

  boolean exists() {
    return Stream.of(SHOP_FILE, CRM_FILE, SHOP + ".json", CRM + ".json")
        .allMatch(file -> Files.exists(folder.resolve(file)));
  }

  /** Works in a draft folder, so that an interrupted run leaves nothing that passes for a demo. */
  void create() {
    try {
      Files.createDirectories(folder);
      requireEmpty();
      Path draft = Files.createTempDirectory(folder, DRAFT);
      fill(draft, SHOP, SHOP_FILE, Database.duckDb(draft.resolve(SHOP_FILE)));
      fill(draft, CRM, CRM_FILE, Database.sqlite(draft.resolve(CRM_FILE)));
      move(draft);
    } catch (IOException e) {
      throw new AccioException(
          ErrorCode.CONFIGURATION,
          "Cannot write the demo to " + folder + " (" + e + "). Choose a place with --folder.",
          e);
    }
  }

  String query(int number) {
    return layout.qualify(tpch.query(number).sql());
  }

  String description() {
    return describe(SHOP, SHOP_FILE) + describe(CRM, CRM_FILE);
  }

  private String describe(String source, String file) {
    return "  %-4s  %-11s  %s\n"
        .formatted(source, file, String.join(", ", layout.tablesIn(source)));
  }

  private void requireEmpty() throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      if (entries.anyMatch(entry -> !entry.getFileName().toString().startsWith(DRAFT))) {
        throw new AccioException(
            ErrorCode.CONFIGURATION,
            folder + " holds other files. Choose a new or empty folder with --folder.");
      }
    }
  }

  private void fill(Path draft, String source, String file, Database database) throws IOException {
    Loader.load(tpch, layout.tablesIn(source), database);
    String url = database.url().replace(draft.resolve(file).toString(), file);
    Files.writeString(draft.resolve(source + ".json"), "{\"url\": \"" + url + "\"}\n");
  }

  private void move(Path draft) throws IOException {
    try (Stream<Path> files = Files.list(draft)) {
      for (Path file : files.toList()) {
        Files.move(file, folder.resolve(file.getFileName()));
      }
    }
    Files.delete(draft);
  }
}
