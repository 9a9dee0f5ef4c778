package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.DefinedQuery;
import io.accio.parse.Name;
import io.accio.parse.OwnName;
import io.accio.parse.Statement;
import io.accio.setting.SearchPath;
import io.accio.setting.Settings;
import io.accio.store.NamedColumn;
import io.accio.store.SchemaObject;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.replica.DeclaredReplicas;
import io.accio.store.table.UserTable;
import io.accio.store.table.WriteQueries;
import io.accio.store.view.View;
import io.accio.target.TableReference;
import io.accio.transfer.Cancellation;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Runs one statement that creates, refreshes, renames or drops a view, a local table or a replica.
 */
record Definitions(
    OwnTables own,
    QueryRunner queries,
    Settings settings,
    Transactions transactions,
    Cancellation cancellation) {
  static Outcome run(Statement.Definition statement, StatementContext context) {
    return new Definitions(
            context.executor().own(),
            context.queries(),
            context.settings(),
            context.transactions(),
            context.cancellation())
        .execute(statement, context.parameters());
  }

  private Outcome execute(Statement.Definition statement, List<@Nullable Object> parameters) {
    LazyStore store = own.store();
    if (statement instanceof Statement.CreateView create) {
      return createView(create);
    } else if (statement instanceof Statement.CreatePlainView create) {
      own.requireVisible(create.name(), cancellation);
      store
          .open()
          .create(create, viewQuery(create.query(), create.columns()), settings, cancellation);
      return Outcome.Done.of("CREATE VIEW");
    } else if (statement instanceof Statement.CreateTableAs create) {
      return createTable(create, parameters);
    } else if (statement instanceof Statement.Rename rename) {
      return rename(rename);
    } else if (statement instanceof Statement.CreateReplica create) {
      return Outcome.Done.of("CREATE REPLICA", store.open().create(create, settings, cancellation));
    } else if (statement instanceof Statement.CreateTable create) {
      return createTable(create);
    } else if (statement instanceof Statement.RefreshView refresh) {
      View view = own.view(refresh.view(), cancellation);
      store.open().refresh(view, cancellation);
      return Outcome.Done.of("REFRESH MATERIALIZED VIEW");
    } else if (statement instanceof Statement.RefreshReplica refresh) {
      StoreCatalog catalog =
          store.ifPresent().orElseThrow(() -> DeclaredReplicas.noReplica(refresh.table()));
      return Outcome.Done.of("REFRESH REPLICA", catalog.refresh(refresh, settings, cancellation));
    } else if (statement instanceof Statement.DropReplica drop) {
      return drop(drop);
    }
    return drop((Statement.Drop) statement);
  }

  private Outcome createView(Statement.CreateView create) {
    String tag = "CREATE MATERIALIZED VIEW";
    if (!isFree(create.name(), create.ifNotExists())) {
      return Outcome.Done.of(tag);
    }
    List<TableReference> references = viewQuery(create.query(), List.of()).references();
    return Outcome.Done.of(
        tag, own.store().open().create(create, settings, references, cancellation));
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

  private boolean isFree(OwnName name, boolean ifNotExists) {
    own.requireVisible(name, cancellation);
    return (name.isTemporary() ? own.temporary().namespace() : own.store().open().namespace())
        .isFree(name.name(), ifNotExists);
  }

  private Outcome createTable(Statement.CreateTableAs create, List<@Nullable Object> parameters) {
    Outcome withoutRows = Outcome.Done.of("CREATE TABLE AS");
    if (!isFree(create.name(), create.ifNotExists())) {
      return withoutRows;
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
              ? own.temporary().create(catalog.store(), table, answer.stream(), cancellation)
              : catalog.create(table, create, answer.stream(), cancellation);
      return create.withData()
          ? new Outcome.Done("SELECT", OptionalLong.of(count), List.of())
          : withoutRows;
    }
  }

  private Outcome createTable(Statement.CreateTable create) {
    if (!isFree(create.name(), create.ifNotExists())) {
      return Outcome.Done.of("CREATE TABLE");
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
      own.temporary().create(catalog.store(), table, null, cancellation);
    } else {
      catalog.create(table, create, cancellation);
    }
    return Outcome.Done.of("CREATE TABLE");
  }

  private Outcome rename(Statement.Rename rename) {
    String tag = "ALTER " + rename.kind();
    transactions.requireNoBlock(tag);
    OwnName name = own.resolve(rename.name(), cancellation);
    if (rename.ifExists() && !own.exists(name.parts())) {
      return Outcome.Done.of(tag);
    } else if (name.isTemporary()) {
      own.temporary().rename((UserTable) own.get(name, rename.kind()), rename.to());
    } else {
      own.store().holding(name.name()).rename(rename, name.name(), cancellation);
    }
    return Outcome.Done.of(tag);
  }

  private Outcome drop(Statement.Drop drop) {
    String tag = "DROP " + drop.kind();
    transactions.requireNoBlock(tag);
    List<OwnName> names =
        drop.names().stream()
            .map(name -> own.resolve(name, cancellation))
            .filter(name -> !drop.ifExists() || own.exists(name.parts()))
            .toList();
    List<SchemaObject> temporary =
        names.stream()
            .filter(OwnName::isTemporary)
            .map(name -> own.get(name, drop.kind()))
            .toList();
    List<Name> stored =
        names.stream().filter(name -> !name.isTemporary()).map(OwnName::name).toList();
    if (!stored.isEmpty()) {
      own.store().holding(stored.get(0)).drop(drop, stored, cancellation);
    }
    own.dropTemporary(temporary);
    return Outcome.Done.of(tag);
  }

  private Outcome drop(Statement.DropReplica drop) {
    String tag = "DROP REPLICA";
    transactions.requireNoBlock(tag);
    Optional<StoreCatalog> catalog = own.store().ifPresent();
    if (catalog.isEmpty() && !drop.ifExists()) {
      throw DeclaredReplicas.noReplica(drop.tables().get(0));
    }
    catalog.ifPresent(open -> open.drop(drop, cancellation));
    return Outcome.Done.of(tag);
  }
}
