package io.accio.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.AccessStatement;
import io.accio.parse.AccessStatement.AlterRole;
import io.accio.parse.AccessStatement.CreateRole;
import io.accio.parse.AccessStatement.DropRoles;
import io.accio.parse.AccessStatement.Membership;
import io.accio.parse.AccessStatement.Password;
import io.accio.parse.AccessStatement.RoleOptions;
import io.accio.parse.Keywords;
import io.accio.parse.Name;
import io.accio.store.access.AccessControl;
import io.accio.store.access.DatabaseRole;
import io.accio.store.access.UserRights;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one statement does to the roles. Only a superuser may change more than their own password.
 */
public final class RoleChange {
  private static final int NAME_BYTES = 63;

  private final AccessStatement.OnRoles statement;
  private final boolean embedded;
  private final Set<Long> dropped;
  private final Set<String> notices = Sets.newConcurrentHashSet();
  private final @Nullable String verifier;

  /**
   * @param embedded whether the session needs no password itself, and so cannot lock itself out
   * @param dropped the views and tables that its transaction has dropped
   */
  public RoleChange(AccessStatement.OnRoles statement, boolean embedded, Set<Long> dropped) {
    this.statement = statement;
    this.embedded = embedded;
    this.dropped = dropped;
    Password password =
        statement instanceof CreateRole create
            ? create.options().password()
            : statement instanceof AlterRole alter ? alter.options().password() : null;
    this.verifier = password == null || password.text() == null ? null : verifier(password.text());
  }

  /** The role that a statement of this user names. */
  public static DatabaseRole role(Name name, UserRights user) {
    return find(name, user)
        .orElseThrow(
            () ->
                new AccioException(ErrorCode.UNKNOWN_OBJECT, "There is no role " + name + ".")
                    .withHint(
                        name.didYouMean(
                            user.control().roles().stream().map(DatabaseRole::name).toList())));
  }

  public AccessControl apply(UserRights user) {
    if (!user.isSuperuser() && !setsOnlyOwnPassword(user)) {
      throw new AccioException(
          ErrorCode.NOT_ALLOWED,
          "Only a superuser may manage roles. Others may change just their own password.");
    }

    AccessControl next;
    if (statement instanceof CreateRole create) {
      next = create(create, user);
    } else if (statement instanceof AlterRole alter) {
      next = alter(alter, user);
    } else if (statement instanceof DropRoles drop) {
      next = drop(drop, user);
    } else {
      next = changeMembers((Membership) statement, user);
    }
    requireWayIn(user.control(), next);
    return next;
  }

  public List<String> notices() {
    return notices.stream().sorted().toList();
  }

  private static Optional<DatabaseRole> find(Name name, UserRights user) {
    return !name.quoted() && Keywords.USER_NAMES.contains(name.text())
        ? user.control().role(user.id())
        : user.control().role(name.text());
  }

  private @Nullable String verifier(String password) {
    if (password.isEmpty()) {
      notices.add("An empty text is no password, so the role now has none.");
      return null;
    } else if (password.matches("md5[0-9a-f]{32}")) {
      throw new AccioException(ErrorCode.UNSUPPORTED, "A password's MD5 hash is not supported.")
          .withHint("Give the password itself, or its SCRAM-SHA-256 verifier.");
    }
    return (ScramVerifier.isMeant(password)
            ? ScramVerifier.parse(password)
            : ScramVerifier.of(password))
        .text();
  }

  private boolean setsOnlyOwnPassword(UserRights user) {
    return statement instanceof AlterRole alter
        && alter.newName() == null
        && alter.options().login() == null
        && alter.options().superuser() == null
        && find(alter.role(), user).filter(role -> role.id() == user.id()).isPresent();
  }

  private AccessControl create(CreateRole create, UserRights user) {
    AccessControl control = user.control();
    DatabaseRole role =
        new DatabaseRole(
            control.lastRole() + 1, newName(create.name(), control), false, false, null, Set.of());
    control = control.with(with(role, create.options()));
    for (Name group : create.memberOf()) {
      control = withMember(control, role(group, user), role);
    }
    for (Name member : create.members()) {
      control = withMember(control, role, role(member, user));
    }
    return control;
  }

  private AccessControl alter(AlterRole alter, UserRights user) {
    DatabaseRole role = with(role(alter.role(), user), alter.options());
    if (role.id() == DatabaseRole.FIRST && (alter.newName() != null || !role.superuser())) {
      throw firstUserStays();
    }
    return user.control()
        .with(
            alter.newName() == null
                ? role
                : role.withName(newName(alter.newName(), user.control())));
  }

  private AccessControl drop(DropRoles drop, UserRights user) {
    AccessControl control = user.control();
    for (Name name : drop.roles()) {
      if (drop.ifExists() && find(name, user).isEmpty()) {
        notices.add("There is no role " + name + " to drop.");
        continue;
      }

      int role = role(name, user).id();
      if (role == DatabaseRole.FIRST) {
        throw firstUserStays();
      } else if (role == user.id()) {
        throw new AccioException(ErrorCode.IN_USE, "A session cannot drop its own user.");
      } else if (control.withoutObjects(dropped).owners().containsValue(role)) {
        throw new AccioException(ErrorCode.DEPENDED_ON, name + " still owns views or tables.")
            .withHint("Drop them, or run REASSIGN OWNED BY " + name + " TO another role.");
      }
      control = control.withoutRole(role);
    }
    return control;
  }

  private static AccessControl changeMembers(Membership membership, UserRights user) {
    AccessControl control = user.control();
    for (Name groupName : membership.roles()) {
      DatabaseRole group = role(groupName, user);
      for (Name memberName : membership.members()) {
        DatabaseRole member = control.role(role(memberName, user).id()).orElseThrow();
        control =
            membership.grant()
                ? withMember(control, group, member)
                : control.with(
                    member.withMemberOf(Sets.difference(member.memberOf(), Set.of(group.id()))));
      }
    }
    return control;
  }

  private static AccessControl withMember(
      AccessControl control, DatabaseRole group, DatabaseRole member) {
    if (control.memberships(group.id()).contains(member.id())) {
      throw new AccioException(
          ErrorCode.INVALID_GRANT, "This would make %s a member of itself.".formatted(member));
    }
    DatabaseRole now = control.role(member.id()).orElseThrow();
    return control.with(now.withMemberOf(Sets.union(now.memberOf(), Set.of(group.id()))));
  }

  private DatabaseRole with(DatabaseRole role, RoleOptions options) {
    return role.withAttributes(
            requireNonNullElse(options.superuser(), role.superuser()),
            requireNonNullElse(options.login(), role.login()))
        .withVerifier(options.password() == null ? role.verifier() : verifier);
  }

  private static String newName(Name name, AccessControl control) {
    String text = name.text();
    if (text.equals("public") || text.equals("none") || text.startsWith("pg_")) {
      throw new AccioException(ErrorCode.RESERVED_NAME, "No role can be named " + name + ".");
    } else if (text.getBytes(UTF_8).length > NAME_BYTES) {
      throw new AccioException(
          ErrorCode.TOO_LARGE, "A role's name may have at most " + NAME_BYTES + " bytes.");
    } else if (control.role(text).isPresent()) {
      throw new AccioException(ErrorCode.DUPLICATE_NAME, "There is already a role " + name + ".");
    }
    return text;
  }

  private void requireWayIn(AccessControl before, AccessControl after) {
    Predicate<DatabaseRole> getsIn =
        role -> role.superuser() && role.login() && (embedded || role.verifier() != null);
    if (before.roles().stream().anyMatch(getsIn) && after.roles().stream().noneMatch(getsIn)) {
      throw new AccioException(
              ErrorCode.NOT_ALLOWED, "This would leave no superuser who can log in.")
          .withHint("First make another, with CREATE USER … SUPERUSER PASSWORD '…'.");
    }
  }

  private static AccioException firstUserStays() {
    return new AccioException(
            ErrorCode.DEPENDED_ON,
            "The first user, %s, keeps that name and stays a superuser.".formatted(Users.FIRST))
        .withHint("To shut it out, make it NOLOGIN.");
  }
}
