package io.accio.engine;

import static java.util.stream.Collectors.toSet;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.access.GrantChange;
import io.accio.engine.access.GrantTargets;
import io.accio.engine.access.RoleChange;
import io.accio.engine.access.SessionUser;
import io.accio.engine.storage.LazyStore;
import io.accio.engine.storage.OwnTables;
import io.accio.parse.AccessStatement;
import io.accio.parse.AccessStatement.ChangeOwner;
import io.accio.parse.AccessStatement.ReassignOwned;
import io.accio.parse.Name;
import io.accio.parse.OwnName;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.access.AccessControl;
import io.accio.store.access.UserRights;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** Runs the statements about roles, privileges and owners, as changes of the open transaction. */
record AccessStatements(StatementContext context, SessionUser user) {
  static Outcome run(AccessStatement statement, StatementContext context) {
    AccessStatements statements =
        new AccessStatements(context, context.executor().current().user());
    List<Notice> notices = new ArrayList<>();
    if (statement instanceof AccessStatement.OnRoles onRoles) {
      notices.addAll(statements.changeRoles(onRoles));
    } else if (statement instanceof AccessStatement.Privileges privileges) {
      notices.addAll(statements.changePrivileges(privileges));
    } else if (statement instanceof ChangeOwner change) {
      statements.changeOwner(change);
    } else {
      statements.reassign((ReassignOwned) statement);
    }
    if (!statements.store().access().isDurable()) {
      notices.add(
          Notice.of(
              "There is no store, so this lasts only until Accio is closed. Start the server once, or"
                  + " set storage in local.json."));
    }
    return new Outcome.Done(statement.tag(), OptionalLong.empty(), notices);
  }

  private List<Notice> changeRoles(AccessStatement.OnRoles statement) {
    if (statement instanceof AccessStatement.DropRoles
        && !user.version(store()).control().owners().isEmpty()) {
      // Only an open store knows which of the objects in the file are still there.
      var unused = store().ifPresent();
    }
    RoleChange change =
        new RoleChange(statement, user.isEmbedded(), context.transactions().schema().droppedIds());
    apply(change::apply);
    return change.notices().stream().map(Notice::of).toList();
  }

  private List<Notice> changePrivileges(AccessStatement.Privileges statement) {
    GrantTargets targets =
        new GrantTargets(
            statement,
            context.executor().catalog(),
            context.executor().own(),
            user.version(store()).control());
    GrantChange change =
        new GrantChange(statement, context.cancellation().interruptibly(targets::resolve));
    return change.warnings(apply(change::apply)).stream()
        .map(text -> Notice.warning(ErrorCode.NOT_REVOKED, text))
        .toList();
  }

  private void changeOwner(ChangeOwner change) {
    OwnTables own = context.executor().own();
    OwnName name = own.resolve(change.name(), context.cancellation());
    if (change.ifExists() && !own.exists(name.parts())) {
      return;
    } else if (name.isTemporary()) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED, "A temporary table belongs to its session, and to nobody else.");
    }

    long object =
        own.names(store().holding(name.name()))
            .altered(name.name(), change.kind(), user.rights())
            .id();
    apply(
        rights -> {
          if (!rights.owns(object)) {
            throw Namespace.notOwner(name.text());
          }
          return rights.control().withOwner(object, newOwner(change.to(), rights));
        });
  }

  private void reassign(ReassignOwned reassign) {
    List<Long> objects =
        store().ifPresent().stream()
            .flatMap(open -> open.namespace().allWithDrafts().stream())
            .map(SchemaObject::id)
            .toList();
    apply(
        rights -> {
          int heir = newOwner(reassign.to(), rights);
          Set<Integer> owners =
              reassign.roles().stream().map(name -> actingAs(name, rights)).collect(toSet());
          AccessControl control = rights.control();
          for (long object : objects) {
            control =
                owners.contains(control.owner(object)) ? control.withOwner(object, heir) : control;
          }
          return control;
        });
  }

  /** A view is read with its owner's rights, so nobody may give one to a role that they are not. */
  private static int newOwner(Name name, UserRights rights) {
    int role = actingAs(name, rights);
    if (!rights.isSuperuser() && !rights.of(role).creates(false)) {
      throw new AccioException(
          ErrorCode.NOT_ALLOWED, "The new owner, " + name + ", needs CREATE ON SCHEMA public.");
    }
    return role;
  }

  private static int actingAs(Name name, UserRights rights) {
    int role = RoleChange.role(name, rights).id();
    if (!rights.isSuperuser() && !rights.isMemberOf(role)) {
      throw new AccioException(ErrorCode.NOT_ALLOWED, "Only a member of " + name + " may do this.");
    }
    return role;
  }

  /** The change is given its user's rights, as they are each time that it is applied. */
  @CanIgnoreReturnValue
  private UserRights apply(Function<UserRights, AccessControl> change) {
    return context
        .transactions()
        .current()
        .changeAccess(store().access(), version -> change.apply(version.rights(user.id())))
        .rights(user.id());
  }

  private LazyStore store() {
    return context.accio().storage();
  }
}
