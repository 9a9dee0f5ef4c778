package io.accio.engine.access;

import static java.util.stream.Collectors.joining;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.access.GrantTargets.Target;
import io.accio.parse.AccessStatement;
import io.accio.parse.AccessStatement.Level;
import io.accio.parse.Privilege;
import io.accio.store.Namespace;
import io.accio.store.access.AccessControl;
import io.accio.store.access.DatabaseRole;
import io.accio.store.access.Grant;
import io.accio.store.access.Securable;
import io.accio.store.access.UserRights;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What one GRANT or REVOKE does to the grants. An owner decides on their own views and tables, and
 * a superuser on all else.
 */
public record GrantChange(AccessStatement.Privileges statement, List<Target> targets) {
  static AccioException superusersOnly() {
    return new AccioException(
        ErrorCode.NOT_ALLOWED,
        "Only a superuser may grant or revoke that. Others may do so on what they own.");
  }

  public AccessControl apply(UserRights user) {
    List<Integer> grantees = grantees(user);
    Set<Grant> grants = new LinkedHashSet<>();
    for (Target target : targets) {
      if (target.on() instanceof Securable.OwnObject own && !user.owns(own.id())) {
        throw Namespace.notOwner(target.name());
      } else if (!(target.on() instanceof Securable.OwnObject) && !user.isSuperuser()) {
        throw superusersOnly();
      }
      for (Privilege privilege : privileges(target)) {
        grantees.forEach(grantee -> grants.add(new Grant(grantee, privilege, target.on())));
      }
    }
    if (statement.grant()) {
      return user.control().granting(grants);
    }

    AccessControl next = user.control().revoking(grants::contains);
    grants.stream()
        .filter(grant -> grant.privilege() == Privilege.USAGE)
        .forEach(grant -> requireNothingLeft(grant, next));
    return next;
  }

  /**
   * Says of each role that a REVOKE has left with the privilege, by some other way, that it has.
   */
  public List<String> warnings(UserRights user) {
    List<String> warnings = new ArrayList<>();
    for (int grantee : statement.grant() ? List.<Integer>of() : grantees(user)) {
      UserRights rights = user.of(grantee);
      targets.stream()
          .flatMap(
              target ->
                  privileges(target).stream()
                      .filter(privilege -> holds(rights, privilege, target.on()))
                      .map(privilege -> privilege + " on " + target.name()))
          .findFirst()
          .map(
              what ->
                  "%s still has %s, as an owner or superuser, or by another grant. See accio.grants."
                      .formatted(grantee == DatabaseRole.PUBLIC ? "PUBLIC" : rights.user(), what))
          .ifPresent(warnings::add);
    }
    return warnings;
  }

  private static boolean holds(UserRights rights, Privilege privilege, Securable on) {
    if (on instanceof Securable.OwnObject own) {
      return rights.may(privilege, own.id());
    } else if (on instanceof Securable.SourceTable table) {
      return rights.reads(table.source(), table.schema(), table.table());
    } else if (on instanceof Securable.Schema schema && privilege == Privilege.SELECT) {
      return rights.reads(schema.source(), schema.schema());
    }
    return privilege == Privilege.CONNECT || rights.has(privilege, on);
  }

  private List<Integer> grantees(UserRights user) {
    return statement.grantees().stream()
        .map(
            name ->
                name.text().equals("public")
                    ? DatabaseRole.PUBLIC
                    : RoleChange.role(name, user).id())
        .toList();
  }

  private List<Privilege> privileges(Target target) {
    if (statement.privileges().isEmpty()) {
      // In PostgreSQL, ALL on a schema lets nobody read its tables.
      boolean withSelect = statement.level() != Level.SCHEMA || !statement.grant();
      return target.privileges().stream()
          .filter(privilege -> withSelect || privilege != Privilege.SELECT)
          .sorted()
          .toList();
    } else if (!statement.grant() && statement.privileges().contains(Privilege.CONNECT)) {
      throw new AccioException(ErrorCode.UNSUPPORTED, "REVOKE CONNECT is not supported.")
          .withHint("Use ALTER USER … NOLOGIN.");
    }

    for (Privilege privilege : statement.privileges()) {
      if (!target.privileges().contains(privilege) && !passesOver(privilege, target)) {
        throw new AccioException(
                ErrorCode.INVALID_GRANT,
                "%s is no privilege on %s.".formatted(privilege, target.name()))
            .withHint(
                target.privileges().stream()
                    .sorted()
                    .map(Privilege::name)
                    .collect(joining(", ", "It has ", ".")));
      }
    }
    return statement.privileges().stream().filter(target.privileges()::contains).toList();
  }

  /** Nobody writes to a view or a source, so that is not granted with a schema's other tables. */
  private boolean passesOver(Privilege privilege, Target target) {
    return GrantTargets.WRITABLE.contains(privilege)
        && (statement.grant()
            ? statement.level() == Level.ALL_TABLES && target.on() instanceof Securable.OwnObject
            : statement.level() == Level.ALL_TABLES || statement.level() == Level.TABLE);
  }

  /** In PostgreSQL, to revoke USAGE shuts a role out of the schema's tables. */
  private static void requireNothingLeft(Grant usage, AccessControl control) {
    Predicate<Securable> inside =
        usage.on() instanceof Securable.Schema schema
            ? schema::holds
            : Securable.OwnObject.class::isInstance;
    if (control.grants().stream()
        .filter(grant -> grant.grantee() == usage.grantee())
        .anyMatch(
            grant ->
                inside.test(grant.on())
                    || (grant.on().equals(usage.on()) && grant.privilege() == Privilege.SELECT))) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "Revoking USAGE is not supported while the role has rights on the schema's tables, as they work without it.")
          .withHint("First REVOKE ALL ON ALL TABLES IN SCHEMA, and then ALL ON SCHEMA.");
    }
  }
}
