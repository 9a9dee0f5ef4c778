package io.accio.engine;

import io.accio.core.Description;
import io.accio.core.catalog.CatalogRows;
import io.accio.parse.AccessStatement;
import io.accio.parse.Copy;
import io.accio.parse.CursorStatement;
import io.accio.parse.Statement;
import io.accio.parse.TransactionControl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** How each kind of statement is run and described. */
final class StatementHandlers {
  /** The two things that can be done with statements of one kind. */
  private record Handler<S extends Statement>(
      Class<S> kind,
      BiFunction<S, StatementContext, Outcome> runner,
      BiFunction<S, StatementContext, Description> describer) {
    Outcome run(Statement statement, StatementContext context) {
      return runner.apply(kind.cast(statement), context);
    }

    Description describe(Statement statement, StatementContext context) {
      return describer.apply(kind.cast(statement), context);
    }
  }

  private static final Description NOTHING = new Description(List.of(), List.of());
  private static final List<Handler<?>> HANDLERS = new ArrayList<>();

  // The first that fits a statement is used.
  static {
    add(
        Statement.Write.class,
        (write, context) ->
            context.executor().writer().write(write, context.parameters(), context.cancellation()),
        (write, context) ->
            new Description(
                context.executor().writer().parameterTypes(write, context.cancellation()),
                List.of()));
    add(
        Statement.Truncate.class,
        (truncate, context) ->
            context.executor().writer().truncate(truncate, context.cancellation()));
    add(
        Statement.CreateTableAs.class,
        (create, context) -> Definitions.of(context).createTableAs(create, context.parameters()),
        (create, context) ->
            new Description(context.queries().describe(create.query()).parameters(), List.of()));
    add(Statement.CreateTable.class, Definitions.by(Definitions::createTable));
    add(Statement.CreateView.class, Definitions.by(Definitions::createView));
    add(Statement.CreatePlainView.class, Definitions.by(Definitions::createPlainView));
    add(Statement.CreateReplica.class, Definitions.by(Definitions::createReplica));
    add(Statement.RefreshView.class, Definitions.by(Definitions::refreshView));
    add(Statement.RefreshReplica.class, Definitions.by(Definitions::refreshReplica));
    add(Statement.Rename.class, Definitions.by(Definitions::rename));
    add(Statement.Drop.class, Definitions.by(Definitions::drop));
    add(Statement.DropReplica.class, Definitions.by(Definitions::dropReplica));

    add(AccessStatement.class, AccessStatements::run);

    add(Statement.Explain.class, Listings::explain, Listings::describeExplain);
    add(Statement.Subscribe.class, Listings::subscribe, Listings::describeSubscribe);
    addListing(
        Statement.ExplainView.class, "EXPLAIN", explain -> Listings.PLAN, Listings::explainView);
    addListing(
        Statement.ShowTables.class, "SHOW", show -> CatalogRows.TABLE_HEADINGS, Listings::tables);
    addListing(
        Statement.Describe.class,
        "SHOW",
        describe -> CatalogRows.COLUMN_HEADINGS,
        Listings::columns);

    addListing(Statement.Show.class, "SHOW", SettingStatements::columns, SettingStatements::show);
    add(Copy.To.class, CopyStatements::to);
    add(Copy.From.class, CopyStatements::from);
    add(Statement.Set.class, SettingStatements::set);
    add(Statement.Reset.class, SettingStatements::reset);

    add(TransactionControl.Begin.class, TransactionStatements::begin);
    add(TransactionControl.SetModes.class, TransactionStatements::setModes);
    add(TransactionControl.End.class, TransactionStatements::end);
    add(TransactionControl.Savepoint.class, TransactionStatements::savepoint);
    add(TransactionControl.Release.class, TransactionStatements::release);
    add(TransactionControl.RollbackTo.class, TransactionStatements::rollbackTo);

    add(
        CursorStatement.Declare.class,
        CursorStatements::declare,
        CursorStatements::describeDeclare);
    add(CursorStatement.Fetch.class, CursorStatements::fetch, CursorStatements::describeFetch);
    add(CursorStatement.Move.class, CursorStatements::move);
    add(CursorStatement.Close.class, CursorStatements::close);

    add(Statement.Prepare.class, SessionStatements::prepare);
    add(Statement.Deallocate.class, SessionStatements::deallocate);
    add(Statement.Discard.class, SessionStatements::discard);
    add(Statement.Unlisten.class, (unlisten, context) -> Outcome.Done.of("UNLISTEN"));
    add(Statement.Empty.class, (empty, context) -> Outcome.Done.of(""));
  }

  private StatementHandlers() {}

  static Outcome run(Statement statement, StatementContext context) {
    return of(statement).run(statement, context);
  }

  static Description describe(Statement statement, StatementContext context) {
    return of(statement).describe(statement, context);
  }

  private static Handler<?> of(Statement statement) {
    return HANDLERS.stream()
        .filter(each -> each.kind().isInstance(statement))
        .findFirst()
        .orElseThrow();
  }

  /** For a statement with no parameters and no rows. */
  private static <S extends Statement> void add(
      Class<S> kind, BiFunction<S, StatementContext, Outcome> run) {
    add(kind, run, (statement, context) -> NOTHING);
  }

  private static <S extends Statement> void add(
      Class<S> kind,
      BiFunction<S, StatementContext, Outcome> run,
      BiFunction<S, StatementContext, Description> describe) {
    HANDLERS.add(new Handler<>(kind, run, describe));
  }

  /** For a statement that gives a few rows of text. */
  private static <S extends Statement> void addListing(
      Class<S> kind,
      String command,
      Function<S, List<String>> columns,
      BiFunction<S, StatementContext, List<List<String>>> rows) {
    add(
        kind,
        (statement, context) ->
            TextRows.answer(
                command, columns.apply(statement), rows.apply(statement, context), context),
        (statement, context) ->
            new Description(List.of(), TextRows.columns(columns.apply(statement), context)));
  }
}
