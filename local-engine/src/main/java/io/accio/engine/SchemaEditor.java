package io.accio.engine;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.storage.OwnTables;
import io.accio.executor.ResultStream;
import io.accio.parse.Name;
import io.accio.parse.OwnName;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.table.UserTable;
import io.accio.store.view.PlainView;
import io.accio.store.view.SchemaChanges;
import io.accio.transfer.Cancellation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Creates, renames and drops views and local tables, so that the open transaction can undo it. */
record SchemaEditor(
    OwnTables own, Transactions transactions, Settings settings, Cancellation cancellation) {
  static SchemaEditor of(StatementContext context) {
    return new SchemaEditor(
        context.executor().own(),
        context.transactions(),
        context.settings(),
        context.cancellation());
  }

  /**
   * Whether something may be created under a name. If it is taken, that is an error or means no.
   */
  boolean isFree(OwnName name, boolean ifNotExists) {
    if (!user().creates(name.isTemporary())) {
      throw new AccioException(
              ErrorCode.NOT_ALLOWED,
              name.isTemporary()
                  ? "Making a temporary table takes TEMPORARY ON DATABASE accio."
                  : "Making a view or a table takes CREATE ON SCHEMA public.")
          .withHint("Ask a superuser to grant it.");
    }
    own.requireVisible(name, cancellation);
    requireUnreserved(name.name());
    return (name.isTemporary() ? own.temporary().namespace() : own.names(own.store().open()))
        .isFree(name.name(), ifNotExists);
  }

  /**
   * Creates something in the store: as a draft, unless the transaction ends with this statement.
   *
   * @param making stores it under the name that it is given
   */
  <T> T create(OwnName name, Function<Name, T> making) {
    if (!transaction().isBlock() && !transactions.hasPostgresRules()) {
      return making.apply(name.name());
    }
    return withDraft(name, making, draft -> transactions.schema().naming(draft, name.text()));
  }

  /** Gives a view the query of the one that {@code making} stores. */
  <T> T replace(OwnName name, Function<Name, T> making) {
    StoreCatalog catalog = own.store().open();
    catalog.dropAbandoned(cancellation);
    if (own.visible(catalog).exactly(name.text()).isEmpty()) {
      // Of what is hidden, the user learns only that its name is taken.
      own.names(catalog).isFree(name.name(), false);
    }
    PlainView view =
        (PlainView)
            own.names(catalog).owned(new Name(name.text(), true, 0), Statement.Kind.VIEW, user());
    return withDraft(
        name,
        making,
        draft ->
            transactions.schema().replacing(view, (PlainView) draft, catalog.namespace(), user()));
  }

  /** Gives the number of rows that it has taken from the answer, if there is one. */
  long createTemporary(UserTable table, @Nullable ResultStream answer) {
    long rows = own.temporary().create(own.store().open().store(), table, answer, cancellation);
    transaction().onRollback(() -> own.dropTemporary(List.of(table)));
    return rows;
  }

  /** As in PostgreSQL, ALTER TABLE also renames views. */
  void rename(Statement.Rename rename) {
    OwnName name = own.resolve(rename.name(), cancellation);
    lockTables(rename.kind(), List.of(name));
    if (rename.ifExists() && !own.exists(name.parts())) {
      return;
    }
    requireUnreserved(rename.to());
    if (name.isTemporary()) {
      UserTable table = (UserTable) own.get(name, rename.kind());
      Name before = new Name(table.name(), true, 0);
      own.temporary().rename(table, rename.to());
      transaction().onRollback(() -> own.temporary().rename(table, before));
      return;
    }
    StoreCatalog catalog = own.store().holding(name.name());
    Namespace names = own.names(catalog);
    SchemaObject object = names.altered(name.name(), rename.kind(), user());
    if (names.isFree(rename.to(), false)) {
      transaction().changeSchema(catalog, transactions.schema().naming(object, rename.to().text()));
    }
  }

  void drop(Statement.Drop drop) {
    List<OwnName> names =
        drop.names().stream().map(name -> own.resolve(name, cancellation)).toList();
    lockTables(drop.kind(), names);
    List<SchemaObject> temporary = new ArrayList<>();
    Set<SchemaObject> stored = new LinkedHashSet<>();
    for (OwnName name : names) {
      if (!drop.ifExists() || own.exists(name.parts())) {
        (name.isTemporary() ? temporary : stored).add(own.owned(name, drop.kind()));
      }
    }
    if (!stored.isEmpty()) {
      StoreCatalog catalog = own.store().open();
      catalog.dropAbandoned(cancellation);
      transaction()
          .changeSchema(
              catalog,
              transactions.schema().dropping(stored, drop.cascade(), catalog.namespace(), user()));
    }
    dropTemporary(temporary);
  }

  void dropTemporary(List<? extends SchemaObject> tables) {
    for (SchemaObject table : tables) {
      own.temporary().namespace().remove(table);
      transaction().onRollback(() -> own.temporary().namespace().add(table));
      transaction().onCommit(() -> own.dropTemporary(List.of(table)));
    }
  }

  private <T> T withDraft(
      OwnName name, Function<Name, T> making, Function<SchemaObject, SchemaChanges> change) {
    StoreCatalog catalog = own.store().open();
    String draft = Namespace.draftName(name.text());
    // The first release would take a draft that a crash has left for a table.
    catalog.store().raiseFormat();
    try {
      T made = making.apply(new Name(draft, true, 0));
      SchemaChanges next =
          change.apply(
              catalog
                  .namespace()
                  .stored(draft)
                  .orElseThrow(() -> Namespace.unknown(name.name(), List.of())));
      transaction().onRollback(() -> catalog.discard(draft));
      transaction().changeSchema(catalog, next);
      return made;
    } catch (RuntimeException e) {
      catalog.discard(draft);
      throw e;
    }
  }

  /** Rows that others wrote to a table between its DROP and the commit would be lost. */
  private void lockTables(Statement.Kind kind, List<OwnName> names) {
    for (OwnName name : names) {
      if (kind == Statement.Kind.TABLE && !name.isTemporary() && own.exists(name.parts())) {
        StoreCatalog catalog = own.store().open();
        own.visible(catalog)
            .find(name.name())
            .filter(table -> user().owns(table.id()))
            .ifPresent(
                table ->
                    transaction()
                        .tables(catalog::transaction)
                        .lock(table, settings.get(Settings.LOCK_TIMEOUT), cancellation));
      }
    }
  }

  private Rights user() {
    return own.rights().get();
  }

  private OpenTransaction transaction() {
    return transactions.current();
  }

  private static void requireUnreserved(Name name) {
    if (Namespace.isDraft(name.text())) {
      throw new AccioException(
              ErrorCode.INVALID_DEFINITION,
              "The name " + name + " has a form that Accio uses itself.")
          .withHint("Choose another.");
    }
  }
}
