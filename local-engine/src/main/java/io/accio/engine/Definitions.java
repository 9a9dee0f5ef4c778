package io.accio.engine;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.DefinedQuery;
import io.accio.engine.storage.OwnTables;
import io.accio.parse.Name;
import io.accio.parse.OwnName;
import io.accio.parse.Statement;
import io.accio.setting.SearchPath;
import io.accio.setting.Settings;
import io.accio.store.NamedColumn;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.replica.DeclaredReplicas;
import io.accio.store.table.TableTransaction;
import io.accio.store.table.UserTable;
import io.accio.store.table.WriteQueries;
import io.accio.store.view.View;
import io.accio.store.view.ViewRights;
import io.accio.target.TableReference;
import io.accio.transfer.Cancellation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs one statement that creates, refreshes, renames or drops a view, a local table or a replica.
 */
record Definitions(
    OwnTables own,
    QueryRunner queries,
    Settings settings,
    Rights user,
    Transactions transactions,
    Cancellation cancellation) {
  /** Makes one of its methods the runner of a kind of statement. */
  static <S extends Statement.Definition> BiFunction<S, StatementContext, Outcome> by(
      BiFunction<Definitions, S, Outcome> method) {
    return (statement, context) -> method.apply(of(context), statement);
  }

  static Definitions of(StatementContext context) {
    return new Definitions(
        context.executor().own(),
        context.queries(),
        context.settings(),
        context.session().rights(),
        context.transactions(),
        context.cancellation());
  }

  Outcome rename(Statement.Rename rename) {
    List<String> absent = absent(rename.ifExists(), List.of(rename.name()));
    editor().rename(rename);
    return Outcome.Done.of("ALTER " + rename.kind(), absent);
  }

  Outcome drop(Statement.Drop drop) {
    List<String> absent = absent(drop.ifExists(), drop.names());
    editor().drop(drop);
    return Outcome.Done.of("DROP " + drop.kind(), absent);
  }

  Outcome refreshView(Statement.RefreshView refresh) {
    View view =
        (View)
            own.owned(own.resolve(refresh.view(), cancellation), Statement.Kind.MATERIALIZED_VIEW);
    own.viewRights().requireInputsReadable(user, view);
    own.store().open().refresh(view, cancellation);
    if (transactions.hasPostgresRules()) {
      noteIfBehind(view);
    }
    return Outcome.Done.of("REFRESH MATERIALIZED VIEW");
  }

  Outcome refreshReplica(Statement.RefreshReplica refresh) {
    StoreCatalog catalog =
        own.store().ifPresent().orElseThrow(() -> DeclaredReplicas.noReplica(refresh.table()));
    return Outcome.Done.of(
        "REFRESH REPLICA", catalog.refresh(refresh, settings, user, cancellation));
  }

  Outcome createView(Statement.CreateView create) {
    String tag = "CREATE MATERIALIZED VIEW";
    if (!editor().isFree(create.name(), create.ifNotExists())) {
      return skipped(tag, create.name());
    }
    StoreCatalog catalog = own.store().open();
    List<TableReference> references =
        transactions.schema().asStored(viewQuery(create.query(), List.of()).references());
    transactions.schema().requireUnreplaced(references, catalog.namespace());
    if (!user.isSuperuser() && queries.readsHidden(create.query(), settings)) {
      throw ViewRights.notCreatable();
    }
    List<String> notices =
        editor()
            .create(
                create.name(),
                name -> catalog.create(name, create, settings, references, user, cancellation));
    if (transactions.hasPostgresRules()) {
      noteIfBehind((View) own.names(catalog).exactly(create.name().text()).orElseThrow());
    }
    return Outcome.Done.of(tag, notices);
  }

  /**
   * PostgreSQL fills a view with what its transaction has written. Ours has only committed rows,
   * which a client of the server would take for that answer.
   */
  private void noteIfBehind(View view) {
    TableTransaction written = transactions.current().tables();
    if (written != null && view.isComputedFrom(written::hasChanged)) {
      transactions.current().onRollback(written.noteBehind(view));
    }
  }

  Outcome createPlainView(Statement.CreatePlainView create) {
    boolean isNew = editor().isFree(create.name(), create.replace());
    DefinedQuery query = viewQuery(create.query(), create.columns());
    List<TableReference> references = transactions.schema().asStored(query.references());
    Function<Name, Outcome> making =
        name -> {
          own.store()
              .open()
              .create(
                  name,
                  create,
                  NamedColumn.of(query.columns()),
                  references,
                  settings,
                  user,
                  cancellation);
          return Outcome.Done.of("CREATE VIEW");
        };
    return isNew ? editor().create(create.name(), making) : editor().replace(create.name(), making);
  }

  /** A replica changes no answer, so the driver and the shell may make one in a transaction. */
  Outcome createReplica(Statement.CreateReplica create) {
    String tag = "CREATE REPLICA";
    if (transactions.hasPostgresRules()) {
      transactions.requireNoBlock(tag);
    }
    List<String> notices =
        new ArrayList<>(own.store().open().create(create, settings, user, cancellation));
    if (transactions.current().isBlock()) {
      notices.add(tag + " has taken effect at once, and a rollback will not undo it.");
    }
    return Outcome.Done.of(tag, notices);
  }

  /** A notice for each name that IF EXISTS passes over. */
  private List<String> absent(boolean ifExists, List<OwnName> names) {
    return names.stream()
        .filter(name -> ifExists && !own.exists(own.resolve(name, cancellation).parts()))
        .map(name -> "There is no view or local table " + name.name() + ", so it is skipped.")
        .toList();
  }

  private static Outcome skipped(String command, OwnName name) {
    Notice notice =
        new Notice(
            Notice.Severity.NOTICE,
            ErrorCode.DUPLICATE_TABLE.sqlState(),
            "There is already a view or local table " + name.name() + ", so it is skipped.");
    return new Outcome.Done(command, OptionalLong.empty(), List.of(notice));
  }

  private SchemaEditor editor() {
    return new SchemaEditor(own, transactions, settings, cancellation);
  }

  private DefinedQuery viewQuery(Statement.Select select, List<Name> names) {
    DefinedQuery query =
        queries.define(
            select,
            names,
            Collections.<@Nullable Object>nCopies(select.parameterCount(), null),
            Settings.recalled(settings.remembered()));
    for (TableReference table : query.references()) {
      if (table.name().size() > 1 && table.name().get(0).equals(SearchPath.TEMPORARY)) {
        throw new AccioException(
            ErrorCode.UNSUPPORTED,
            "A view cannot read the temporary table " + table.name().get(1) + ".");
      }
    }
    return query;
  }

  Outcome createTableAs(Statement.CreateTableAs create, List<@Nullable Object> parameters) {
    if (!editor().isFree(create.name(), create.ifNotExists())) {
      return skipped("CREATE TABLE AS", create.name());
    }
    StoreCatalog catalog = own.store().open();
    Statement.Select select = create.query();
    DefinedQuery query = queries.define(select, create.columns(), parameters, settings);
    UserTable table =
        UserTable.withColumns(
            catalog.store().newId(), create, NamedColumn.of(query.columns()), query.secondDigits());
    Statement.Select rows =
        new WriteQueries(table, select.text(), queries.settings().timeZone())
            .filling(select, create.withData());
    try (StreamedResult answer = queries.query(rows, parameters)) {
      long count =
          create.name().isTemporary()
              ? editor().createTemporary(table, answer.stream())
              : editor()
                  .create(
                      create.name(),
                      name ->
                          catalog.create(name, table, create, answer.stream(), user, cancellation));
      return create.withData()
          ? new Outcome.Done("SELECT", OptionalLong.of(count), List.of())
          : Outcome.Done.of("CREATE TABLE AS");
    }
  }

  Outcome createTable(Statement.CreateTable create) {
    if (!editor().isFree(create.name(), create.ifNotExists())) {
      return skipped("CREATE TABLE", create.name());
    }
    StoreCatalog catalog = own.store().open();
    UserTable table = new UserTable(catalog.store().newId(), create, settings);
    // Planning a row of the defaults shows whether they can be computed.
    queries.explain(
        new Statement.Explain(
            false,
            new WriteQueries(table, create.text(), queries.settings().timeZone()).defaults()),
        List.of());
    if (create.name().isTemporary()) {
      editor().createTemporary(table, null);
    } else {
      editor()
          .create(
              create.name(),
              name -> {
                catalog.create(name, table, create, user, cancellation);
                return table;
              });
    }
    return Outcome.Done.of("CREATE TABLE");
  }

  Outcome dropReplica(Statement.DropReplica drop) {
    String tag = "DROP REPLICA";
    transactions.requireNoBlock(tag);
    Optional<StoreCatalog> catalog = own.store().ifPresent();
    if (catalog.isEmpty() && !drop.ifExists()) {
      throw DeclaredReplicas.noReplica(drop.tables().get(0));
    }
    catalog.ifPresent(open -> open.drop(drop, user, cancellation));
    return Outcome.Done.of(tag);
  }
}
