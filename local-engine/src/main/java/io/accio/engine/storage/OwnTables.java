package io.accio.engine.storage;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.parse.Name;
import io.accio.parse.OwnName;
import io.accio.parse.Privilege;
import io.accio.parse.Statement;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.catalog.StoreCatalog;
import io.accio.store.table.TemporaryTables;
import io.accio.store.table.UserTable;
import io.accio.store.view.SchemaChanges;
import io.accio.store.view.View;
import io.accio.store.view.ViewRights;
import io.accio.transfer.Cancellation;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Finds what one session's statements mean by the name of a view or a local table, just as its
 * queries would.
 *
 * @param catalog gives the catalog under the session's search path
 * @param changes gives what the open transaction has created, renamed and dropped
 * @param rights gives those that the user has now, without which nothing is found
 */
public record OwnTables(
    LazyStore store,
    TemporaryTables temporary,
    Supplier<FederatedCatalog> catalog,
    Supplier<SchemaChanges> changes,
    Supplier<Rights> rights) {
  /**
   * The name, after {@code pg_temp} if it is a temporary table's. It may be that nothing has it.
   */
  public OwnName resolve(OwnName name, Cancellation cancellation) {
    return qualify(name, cancellation, this::exists);
  }

  /** Refuses the name of something new that a source's table would hide. */
  public void requireVisible(OwnName name, Cancellation cancellation) {
    qualify(name, cancellation, parts -> parts.size() == 1);
  }

  public UserTable table(OwnName name, Cancellation cancellation) {
    return (UserTable) get(resolve(name, cancellation), Statement.Kind.TABLE);
  }

  public View view(OwnName name, Cancellation cancellation) {
    return (View) get(resolve(name, cancellation), Statement.Kind.MATERIALIZED_VIEW);
  }

  /** What the store holds, as the open transaction sees it. */
  public Namespace names(StoreCatalog open) {
    return changes.get().applyTo(open.namespace());
  }

  /** Those of them that the user may know of. */
  public Namespace visible(StoreCatalog open) {
    return names(open).visibleTo(rights.get());
  }

  /** Refuses a user who lacks a privilege on a table, unless it is one of their temporary ones. */
  public void require(Privilege privilege, UserTable table) {
    if (!table.isTemporary() && !rights.get().may(privilege, table.id())) {
      throw ViewRights.denied(privilege, table);
    }
  }

  /** The store must be open. */
  public ViewRights viewRights() {
    return new ViewRights(store.ifOpen().orElseThrow().namespace());
  }

  /** Like {@link #get}, if the user owns it. */
  public SchemaObject owned(OwnName name, Statement.Kind kind) {
    return name.isTemporary()
        ? get(name, kind)
        : names(store.holding(name.name())).owned(name.name(), kind, rights.get());
  }

  /** For a name that has been resolved. */
  public SchemaObject get(OwnName name, Statement.Kind kind) {
    return (name.isTemporary() ? temporary.namespace() : visible(store.holding(name.name())))
        .get(name.name(), kind);
  }

  /** Likewise. */
  public boolean exists(List<Name> parts) {
    return FederatedCatalog.isTemporary(parts)
        ? temporary.namespace().find(parts.get(1)).isPresent()
        : parts.size() == 1
            && store.ifPresent().flatMap(open -> visible(open).find(parts.get(0))).isPresent();
  }

  public void dropTemporary(List<? extends SchemaObject> tables) {
    if (!tables.isEmpty()) {
      store.ifOpen().ifPresent(open -> temporary.drop(open.store(), tables));
    }
  }

  public void dropAllTemporary() {
    dropTemporary(temporary.namespace().relations());
  }

  private OwnName qualify(OwnName name, Cancellation cancellation, Predicate<List<Name>> isOwn) {
    List<Name> parts = cancellation.interruptibly(() -> catalog.get().qualify(name.parts(), isOwn));
    if (parts.size() > 1 && !FederatedCatalog.isTemporary(parts)) {
      throw new AccioException(
              ErrorCode.NOT_ALLOWED,
              (catalog.get().system(parts).isPresent()
                      ? "Here %s means a system table in %s, which cannot be changed."
                      : "Here %s means a table of the source %s, and Accio never changes a source.")
                  .formatted(name.name(), parts.get(0).text()))
          .withHint(
              name.parts().size() == 1 ? "For Accio's own, write public." + name.name() + "." : "");
    }
    return new OwnName(parts);
  }
}
