package io.accio.engine;

import io.accio.core.LocalCopies;
import io.accio.core.bind.BoundQuery;
import io.accio.core.catalog.SystemRelation;
import io.accio.core.match.IndexLookups;
import io.accio.core.system.scan.SystemScans;
import io.accio.core.system.scan.TableRows;
import io.accio.setting.Setting;
import io.accio.setting.Settings;
import java.util.List;
import java.util.Optional;

/**
 * The system tables, as one planning of a statement sees them. To add one, declare its columns
 * beside {@link SystemRelation}, and give its rows in {@link #rows}.
 */
final class SystemTables {
  private final Accio accio;
  private final QueryOptions options;

  SystemTables(Accio accio, QueryOptions options) {
    this.accio = accio;
    this.options = options;
  }

  /**
   * For one query: lets the copies serve it, and then puts rows in the place of its system tables.
   */
  LocalCopies after(LocalCopies copies) {
    return new LocalCopies() {
      private boolean copiesMayServe;
      private boolean readsSystem;

      @Override
      public boolean mayServe(BoundQuery query) {
        copiesMayServe = copies.mayServe(query);
        readsSystem = readsAny(query);
        return copiesMayServe || readsSystem;
      }

      @Override
      public Optional<BoundQuery> substitute(BoundQuery simplified, IndexLookups lookups) {
        Optional<BoundQuery> served =
            copiesMayServe ? copies.substitute(simplified, lookups) : Optional.empty();
        return readsSystem
            ? Optional.of(SystemScans.compute(served.orElse(simplified), SystemTables.this::rowsOf))
            : served;
      }
    };
  }

  private static boolean readsAny(BoundQuery query) {
    return query.localTables().stream()
        .anyMatch(table -> SystemRelation.named(table.name()).isPresent());
  }

  private Optional<TableRows<?>> rowsOf(List<String> name) {
    return SystemRelation.named(name).map(table -> rows(table.toString()));
  }

  private TableRows<?> rows(String table) {
    return switch (table) {
      case "pg_catalog.pg_settings" -> settings();
      case "pg_catalog.pg_stat_activity" ->
          ActivityTables.sessions(accio.activity(), options.user());
      case "accio.queries" -> ActivityTables.queries(accio.activity(), options.user());
      default -> TableRows.empty();
    };
  }

  private TableRows<?> settings() {
    Settings settings = options.settings();
    Settings initial = Settings.DEFAULT.over(accio.rewriter().defaults());
    return TableRows.<Setting<?>>of(wanted -> Settings.all())
        .column("name", Setting::name)
        .column("setting", settings::show)
        .column("short_desc", Setting::description)
        .column("context", setting -> setting.changeable() ? "user" : "internal")
        .column("vartype", setting -> setting.defaultValue() instanceof Boolean ? "bool" : "string")
        .column(
            "source",
            setting -> settings.show(setting).equals(initial.show(setting)) ? "default" : "session")
        .column("boot_val", Settings.DEFAULT::show)
        .column("reset_val", initial::show)
        .fixed("category", "Accio")
        .fixed("pending_restart", false);
  }
}
