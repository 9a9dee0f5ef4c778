package io.accio.engine;

import io.accio.config.ErrorCode;
import io.accio.core.LocalCopies;
import io.accio.core.bind.BoundQuery;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.catalog.SystemRelation;
import io.accio.core.match.IndexLookups;
import io.accio.core.system.SystemCatalog;
import io.accio.core.system.scan.SystemScans;
import io.accio.core.system.scan.TableRows;
import io.accio.executor.ResultStream;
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
  private final Accio accio;
  private final LocalRelations relations;
  private final QueryOptions options;
  private final Cancellation cancellation;
  private @Nullable StatementExecutor session;
  private @Nullable SystemCatalog catalog;

  SystemTables(
      Accio accio, LocalRelations relations, QueryOptions options, Cancellation cancellation) {
    this.relations = relations;
    this.cancellation = cancellation;
    this.accio = accio;
    this.options = options;
  }

  /** Has it show this session's statements and cursors, and warn that session. */
  void in(StatementExecutor executor) {
    session = executor;
  }

  SystemCatalog catalog() {
    if (catalog == null) {
      FederatedCatalog names =
          new FederatedCatalog(accio.rewriter().sources(), relations).under(options.settings());
      catalog =
          new SystemCatalog(
              accio.catalogCache(),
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
        : options.user().versionIfAvailable(accio.storage(), this::warn).rights(DatabaseRole.FIRST);
  }

  private void warn(String message) {
    if (session != null) {
      session.warnings().add(Notice.warning(ErrorCode.INCOMPLETE, message));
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
          SessionRows.settings(
              options.settings(), Settings.DEFAULT.over(accio.rewriter().defaults()));
      case "pg_catalog.pg_prepared_statements" ->
          session == null ? TableRows.empty() : SessionRows.statements(session.prepared());
      case "pg_catalog.pg_cursors" ->
          session == null ? TableRows.empty() : SessionRows.cursors(session.cursors());
      case "pg_catalog.pg_stat_activity" ->
          ActivityTables.sessions(accio.activity(), options.user());
      case "accio.queries" -> ActivityTables.queries(accio.activity(), options.user());
      case "pg_catalog.pg_roles" -> AccessTables.roles(user().control());
      case "pg_catalog.pg_auth_members" -> AccessTables.members(user().control());
      case "accio.grants" -> AccessTables.grants(user(), relations);
      default -> catalog().rows(table);
    };
  }
}
