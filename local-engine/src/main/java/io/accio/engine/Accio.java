package io.accio.engine;

import com.google.common.base.Suppliers;
import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.core.LocalQuery;
import io.accio.core.RewriteOptions;
import io.accio.core.RewritePlan;
import io.accio.core.Rewriter;
import io.accio.core.system.objects.CatalogCache;
import io.accio.engine.access.SessionUser;
import io.accio.engine.access.Users;
import io.accio.engine.activity.Activity;
import io.accio.engine.admin.Administration;
import io.accio.engine.query.LocalRelations;
import io.accio.engine.query.QueryOptions;
import io.accio.engine.query.SharedState;
import io.accio.engine.storage.LazyStore;
import io.accio.executor.PlanRunner;
import io.accio.executor.ResultStream;
import io.accio.setting.Settings;
import io.accio.source.Sources;
import io.accio.store.Namespace;
import io.accio.store.Store;
import io.accio.store.table.TableTransaction;
import io.accio.store.table.UserTable;
import io.accio.store.view.SchemaChanges;
import io.accio.store.view.Subscription;
import io.accio.transfer.Cancellation;
import io.accio.types.Zone;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries over the configured sources. Safe to share between threads.
 *
 * <pre>{@code
 * try (Accio accio = Accio.open(Path.of("sources"));
 *     QueryResult result = accio.query("SELECT … FROM crm.customer JOIN shop.orders ON …")) {
 *   Rows rows = result.rows();
 *   while (rows.next()) {
 *     System.out.println(rows.text(0));
 *   }
 * }
 * }</pre>
 */
public final class Accio implements AutoCloseable {
  private final Rewriter rewriter;
  private final PlanRunner runner;
  private final LazyStore storage;
  private final LocalConfig openedWith;
  private final Administration administration;
  private final SharedState shared;
  private final Activity activity = new Activity();

  private Accio(Rewriter rewriter, LocalConfig config) {
    this.rewriter = rewriter;
    this.openedWith = config;
    this.runner = new PlanRunner(rewriter.sources(), config);
    this.storage = new LazyStore(rewriter.sources(), config, runner);
    this.administration = new Administration(rewriter.sources(), runner, storage);
    this.shared =
        new SharedState(rewriter, storage, activity, Suppliers.memoize(this::newCatalogCache));
    runner.onOpen(activity::opened);
    storage.resume();
  }

  public static Accio open(Path folder) {
    return open(Configuration.read(folder));
  }

  /** Connects to nothing until a query or a stored view needs it. */
  public static Accio open(Configuration configuration) {
    Rewriter rewriter = Rewriter.open(configuration);
    try {
      return new Accio(rewriter, configuration.local());
    } catch (RuntimeException e) {
      rewriter.close();
      throw e;
    }
  }

  /**
   * Puts another configuration in force, or throws and keeps the present one. Sources that have not
   * changed are left alone. Work on the others has two seconds to finish before it is stopped.
   */
  public synchronized Reload reload(Configuration configuration) {
    Sources before = rewriter.sources().asOfNow();
    rewriter.reload(configuration, storage::reload);
    Reload done = Reload.between(before, rewriter.sources(), openedWith, configuration.local());
    done.log();
    return done;
  }

  /** The planner, which shares this instance's connections and is closed with it. */
  public Rewriter rewriter() {
    return rewriter;
  }

  /** The sessions and their queries. */
  public Activity activity() {
    return activity;
  }

  public Administration administration() {
    return administration;
  }

  /** For statements of any kind, and for transactions. */
  public Session session() {
    return session(RewriteOptions.DEFAULT);
  }

  /** A session whose queries are planned with these options, until SET changes them. */
  public Session session(RewriteOptions options) {
    return new Session(this, QueryOptions.of(options, rewriter.defaults()));
  }

  /**
   * A session that starts with these settings over those of {@code local.json}. RESET goes back to
   * them.
   */
  public Session session(Settings settings) {
    return new Session(this, QueryOptions.DEFAULT.with(settings.over(rewriter.defaults())));
  }

  /**
   * Likewise for a user whose password the caller has checked. The session has that user's rights,
   * as they are at each moment. All other sessions may do everything.
   */
  public Session session(String user, Settings settings) {
    SessionUser who = users().logIn(user);
    Settings initial =
        settings.over(rewriter.defaults()).withUser(user, who.rights().isSuperuser());
    return new Session(this, QueryOptions.DEFAULT.with(initial).with(who));
  }

  public Users users() {
    return new Users(storage);
  }

  /** Returns once the first rows are ready. */
  public QueryResult query(String sql) {
    return query(sql, List.of(), RewriteOptions.DEFAULT, new Cancellation());
  }

  /** Returns once the first rows are ready. The cancellation works until the result is closed. */
  public QueryResult query(
      String sql,
      List<@Nullable Object> parameters,
      RewriteOptions options,
      Cancellation cancellation) {
    Prepared statement = session(options).prepare(sql);
    if (!statement.givesRows()) {
      throw new AccioException(ErrorCode.UNSUPPORTED, "This statement gives no rows.")
          .withHint("Run it with session().execute.");
    }
    return ((Outcome.Result) statement.execute(parameters, cancellation)).result();
  }

  /** Runs a plan as it is; it fails with STALE_PLAN if a table has changed since it was made. */
  public QueryResult query(RewritePlan plan, Cancellation cancellation) {
    return queries(
            new Namespace(),
            SchemaChanges.NONE,
            null,
            null,
            QueryOptions.of(RewriteOptions.DEFAULT, rewriter.defaults()),
            cancellation)
        .query(plan);
  }

  /** Explains a query, and runs it only if it starts with EXPLAIN ANALYZE. */
  public Explanation explain(String sql) {
    return explain(sql, List.of(), RewriteOptions.DEFAULT, new Cancellation());
  }

  /** Explains a query, and runs it only if it starts with EXPLAIN ANALYZE. */
  public Explanation explain(
      String sql,
      List<@Nullable Object> parameters,
      RewriteOptions options,
      Cancellation cancellation) {
    return session(options).prepare(sql).explain(parameters, cancellation);
  }

  /**
   * What each open query has cost so far, also before its first rows, and each replica that is
   * being read from its source. Any thread may ask.
   */
  public List<QueryStatistics> running() {
    return Stream.concat(
            runner.running().stream()
                .map(stream -> new StreamedResult(stream, Zone.UTC).statistics()),
            storage.ifOpen().stream()
                .flatMap(open -> open.loading().stream())
                .map(fetch -> new QueryStatistics(Duration.ZERO, Duration.ZERO, List.of(fetch))))
        .toList();
  }

  /** Ends the queries that are still open, and closes every connection. */
  @Override
  public void close() {
    try (rewriter) {
      storage.close();
    }
  }

  PlanRunner runner() {
    return runner;
  }

  SharedState shared() {
    return shared;
  }

  private CatalogCache newCatalogCache() {
    Path folder = openedWith.storage();
    return new CatalogCache(
        folder == null ? null : LocalConfig.storeFolder(folder).resolve("oids"),
        runner::startThread);
  }

  LazyStore storage() {
    return storage;
  }

  /**
   * @param temporary their session's temporary tables
   * @param schema what their transaction has created, renamed and dropped
   * @param transaction whose changes the queries see
   * @param target the table that their statement changes
   */
  QueryRunner queries(
      Namespace temporary,
      SchemaChanges schema,
      @Nullable TableTransaction transaction,
      @Nullable UserTable target,
      QueryOptions options,
      Cancellation cancellation) {
    return new QueryRunner(
        rewriter,
        runner,
        runner::readers,
        now ->
            new LocalRelations(shared, temporary, schema, transaction, target, now, cancellation),
        options,
        cancellation);
  }

  ResultStream subscribe(Subscription.Request request, Cancellation cancellation) {
    request.view().awaitColumns(cancellation);
    Store store = storage.open().store();
    LocalQuery none = new LocalQuery(List.of(), "", List.of(), false, List.of());
    return runner.stream(
        new RewritePlan(
            RewriteOptions.DEFAULT.target(), List.of(), none, request.columns(), List.of()),
        Duration.ZERO,
        cancellation,
        (allocator, stop) -> new Subscription(store, request, allocator, stop));
  }
}
