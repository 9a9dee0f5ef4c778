package io.accio.engine;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.Description;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.engine.access.PendingAccess;
import io.accio.engine.query.LocalRelations;
import io.accio.engine.query.QueryOptions;
import io.accio.engine.query.TransactionSnapshot;
import io.accio.engine.storage.OwnTables;
import io.accio.parse.Statement;
import io.accio.store.table.TableTransaction;
import io.accio.store.table.TemporaryTables;
import io.accio.store.table.UserTable;
import io.accio.transfer.Cancellation;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds one session's state, and runs and describes its statements, one at a time. {@link
 * StatementHandlers} knows each kind.
 */
final class StatementExecutor {
  private final Accio accio;
  private final Session session;
  private final SessionSettings settings;
  private final TemporaryTables temporary = new TemporaryTables();
  private final PreparedStatements prepared = new PreparedStatements();
  private final Cursors cursors = new Cursors(this);
  private final QueryWarnings warnings = new QueryWarnings();
  private final Transactions transactions;
  private final OwnTables own;
  private final TableWriter writer;

  StatementExecutor(Accio accio, Session session, QueryOptions initial) {
    this.accio = accio;
    this.session = session;
    this.settings = new SessionSettings(initial, accio.rewriter()::defaults);
    this.transactions = new Transactions(settings, cursors);
    this.own =
        new OwnTables(
            accio.storage(), temporary, this::catalog, transactions::schema, session::rights);
    this.writer = new TableWriter(this);
  }

  Accio accio() {
    return accio;
  }

  Session session() {
    return session;
  }

  SessionSettings settings() {
    return settings;
  }

  QueryOptions current() {
    QueryOptions options = settings.current();
    PendingAccess pending = transactions.ifOpen().map(OpenTransaction::access).orElse(null);
    return pending == null ? options : options.with(options.user().with(pending));
  }

  PreparedStatements prepared() {
    return prepared;
  }

  Cursors cursors() {
    return cursors;
  }

  QueryWarnings warnings() {
    return warnings;
  }

  Transactions transactions() {
    return transactions;
  }

  OwnTables own() {
    return own;
  }

  TableWriter writer() {
    return writer;
  }

  FederatedCatalog catalog() {
    return new FederatedCatalog(
            accio.rewriter().sources(),
            new LocalRelations(
                accio.shared(),
                temporary.namespace(),
                transactions.schema(),
                null,
                null,
                current().withoutCopies(),
                new Cancellation()))
        .under(current().settings());
  }

  /**
   * @param target the table that their statement changes
   */
  QueryRunner queries(@Nullable UserTable target, Cancellation cancellation) {
    TableTransaction changes = transactions.ifOpen().map(OpenTransaction::tables).orElse(null);
    QueryRunner queries =
        accio
            .queries(
                temporary.namespace(),
                transactions.schema(),
                changes,
                target,
                current(),
                cancellation)
            .of(new SessionRows(this));
    Optional<TransactionSnapshot> snapshot = snapshot();
    // An embedded program that only reads need never commit, so its clock must go on.
    return transactions
        .ifOpen()
        .filter(open -> snapshot.isPresent() || transactions.hasPostgresRules())
        .map(open -> snapshot.map(queries::in).orElse(queries).at(open.started()))
        .orElse(queries);
  }

  /** The statement that an EXECUTE stands for. Any other stands for itself. */
  Statement meaning(Statement statement) {
    return prepared.meaning(statement);
  }

  Outcome run(Statement written, List<@Nullable Object> given, Cancellation cancellation) {
    warnings.clear();
    Statement statement = meaning(written);
    List<@Nullable Object> parameters = arguments(written, given, cancellation);
    // A program that only queries never has to load the other handlers.
    if (statement instanceof Statement.Select select) {
      return new Outcome.Result(
          EffectQuery.run(select, new StatementContext(this, parameters, cancellation)), false);
    } else if (!parameters.isEmpty() && statement.parameterCount() == 0) {
      throw new AccioException(ErrorCode.INVALID_VALUE, "This statement takes no parameters.");
    }
    return StatementHandlers.run(statement, new StatementContext(this, parameters, cancellation));
  }

  Description describe(Statement statement, Cancellation cancellation) {
    Optional<Statement.Select> arguments = prepared.arguments(statement);
    if (arguments.isPresent()) {
      return new Description(
          describe(arguments.get(), cancellation).parameters(),
          describe(meaning(statement), cancellation).columns());
    }
    return statement instanceof Statement.Select select
        ? EffectQuery.describe(select, queries(null, cancellation))
        : StatementHandlers.describe(
            statement, new StatementContext(this, List.of(), cancellation));
  }

  Explanation explain(
      Statement statement, List<@Nullable Object> parameters, Cancellation cancellation) {
    if (prepared.arguments(statement).isPresent()) {
      return explain(
          meaning(statement), arguments(statement, parameters, cancellation), cancellation);
    } else if (statement instanceof Statement.Select select) {
      return explain(new Statement.Explain(false, select), parameters, cancellation);
    } else if (statement instanceof Statement.Explain explain) {
      return queries(null, cancellation).explain(explain, parameters);
    }
    throw new AccioException(ErrorCode.UNSUPPORTED, "Only a query can be explained.");
  }

  private Optional<TransactionSnapshot> snapshot() {
    return transactions
        .ifOpen()
        .filter(open -> open.repeatsReads(current().settings(), transactions.hasPostgresRules()))
        .map(open -> open.snapshot(() -> newSnapshot(open)));
  }

  /** The transaction may read a source by way of a view, and its user must then not hear of it. */
  private TransactionSnapshot newSnapshot(OpenTransaction open) {
    Rights user = session.rights();
    return new TransactionSnapshot(
        accio.runner(),
        accio.storage(),
        (source, why) ->
            session
                .idle()
                .noteRelease(open, user.sees(source.name()) ? why : "it held a source's snapshot"));
  }

  /** The values for the parameters of the statement that this one stands for. */
  private List<@Nullable Object> arguments(
      Statement statement, List<@Nullable Object> parameters, Cancellation cancellation) {
    Optional<Statement.Select> query = prepared.arguments(statement);
    return query.isEmpty()
        ? parameters
        : PreparedStatements.values(
            queries(null, cancellation).query(query.get(), parameters),
            meaning(statement).parameterCount());
  }
}
