package io.accio.engine.query;

import io.accio.core.LocalCopies;
import io.accio.core.bind.BoundQuery;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.catalog.SystemRelation;
import io.accio.core.match.IndexLookups;
import io.accio.core.system.SystemCatalog;
import io.accio.core.system.scan.SystemScans;
import io.accio.core.system.scan.TableRows;
import io.accio.executor.ResultStream;
import io.accio.setting.Setting;
import io.accio.setting.Settings;
import io.accio.store.access.DatabaseRole;
import io.accio.store.access.UserRights;
import io.accio.transfer.Cancellation;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The system tables, as one planning of a statement sees them. To add one, declare its columns
 * beside {@link SystemRelation}, and give its rows in {@link #rows}.
 */
final class SystemTables {
  private final SharedState engine;
  private final LocalRelations relations;
  private final QueryOptions options;
  private final Cancellation cancellation;
  private @Nullable QueryingSession session;
  private @Nullable SystemCatalog catalog;

  SystemTables(
      SharedState engine,
      LocalRelations relations,
      QueryOptions options,
      Cancellation cancellation) {
    this.relations = relations;
    this.cancellation = cancellation;
    this.engine = engine;
    this.options = options;
  }

  /** Has it show this session's statements and cursors, and warn that session. */
  void in(QueryingSession reader) {
    session = reader;
  }

  SystemCatalog catalog() {
    if (catalog == null) {
      FederatedCatalog names =
          new FederatedCatalog(engine.rewriter().sources(), relations).under(options.settings());
      catalog =
          new SystemCatalog(
              engine.catalogCache().get(),
              new SessionCatalog(
                  names,
                  relations,
                  new SessionPrivileges(this::user, relations),
                  this::warn,
                  cancellation));
    }
    return catalog;
  }

  /**
   * The result's SQL has only the catalog's handle, which does not keep that from being collected.
   */
  @SuppressWarnings("ReachabilityFenceUsage") // It runs on closing, whichever way that comes.
  void keepFor(ResultStream result) {
    SystemCatalog used = catalog;
    if (used != null) {
      result.whenClosed(() -> Reference.reachabilityFence(used));
    }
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

  /** An embedded session makes no store for this, and does without one that is in use. */
  private UserRights user() {
    return relations.rights() instanceof UserRights rights
        ? rights
        : options
            .user()
            .versionIfAvailable(engine.storage(), this::warn)
            .rights(DatabaseRole.FIRST);
  }

  private void warn(String message) {
    if (session != null) {
      session.warn(message);
    }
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
      case "pg_catalog.pg_settings" ->
          settings(options.settings(), Settings.DEFAULT.over(engine.rewriter().defaults()));
      case "pg_catalog.pg_prepared_statements" ->
          session == null ? TableRows.empty() : session.preparedStatements();
      case "pg_catalog.pg_cursors" -> session == null ? TableRows.empty() : session.cursors();
      case "pg_catalog.pg_stat_activity" ->
          ActivityTables.sessions(engine.activity(), options.user());
      case "accio.queries" -> ActivityTables.queries(engine.activity(), options.user());
      case "pg_catalog.pg_roles" -> AccessTables.roles(user().control());
      case "pg_catalog.pg_auth_members" -> AccessTables.members(user().control());
      case "accio.grants" -> AccessTables.grants(user(), relations);
      default -> catalog().rows(table);
    };
  }

  private static TableRows<?> settings(Settings settings, Settings initial) {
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
