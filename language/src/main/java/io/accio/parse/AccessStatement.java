package io.accio.parse;

import io.accio.types.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement about roles, privileges or owners. A role's name may be {@code PUBLIC}, or a word
 * such as {@code CURRENT_USER} with no quotes.
 */
public sealed interface AccessStatement extends Statement.Change {
  /** Its name in messages and in its result. */
  String tag();

  /** One about the roles themselves. */
  sealed interface OnRoles extends AccessStatement {}

  /**
   * What PASSWORD gives.
   *
   * @param text a password or a verifier; null for none
   */
  record Password(@Nullable String text) {
    @Override
    public String toString() {
      return "***";
    }
  }

  /** A role's attributes, each null if the statement does not mention it. */
  record RoleOptions(
      @Nullable Boolean login, @Nullable Boolean superuser, @Nullable Password password) {}

  /** CREATE USER or ROLE. */
  record CreateRole(Name name, RoleOptions options, List<Name> memberOf, List<Name> members)
      implements OnRoles {
    @Override
    public String tag() {
      return "CREATE ROLE";
    }
  }

  /** ALTER USER or ROLE. */
  record AlterRole(Name role, RoleOptions options, @Nullable Name newName) implements OnRoles {
    @Override
    public String tag() {
      return "ALTER ROLE";
    }
  }

  /** DROP USER or ROLE. */
  record DropRoles(List<Name> roles, boolean ifExists) implements OnRoles {
    @Override
    public String tag() {
      return "DROP ROLE";
    }
  }

  /** GRANT or REVOKE of roles. */
  record Membership(boolean grant, List<Name> roles, List<Name> members) implements OnRoles {
    @Override
    public String tag() {
      return grant ? "GRANT ROLE" : "REVOKE ROLE";
    }
  }

  /** What the names after ON are of. */
  enum Level {
    TABLE,
    ALL_TABLES,
    SCHEMA,
    SOURCE,
    DATABASE
  }

  /**
   * GRANT or REVOKE of privileges.
   *
   * @param privileges none for ALL
   */
  record Privileges(
      boolean grant,
      List<Privilege> privileges,
      Level level,
      List<List<Name>> objects,
      List<Name> grantees)
      implements AccessStatement {
    @Override
    public String tag() {
      return grant ? "GRANT" : "REVOKE";
    }
  }

  /** ALTER … OWNER TO. */
  record ChangeOwner(Kind kind, OwnName name, boolean ifExists, Name to)
      implements AccessStatement {
    @Override
    public String tag() {
      return "ALTER " + kind;
    }
  }

  /** REASSIGN OWNED. */
  record ReassignOwned(List<Name> roles, Name to) implements AccessStatement {
    @Override
    public String tag() {
      return "REASSIGN OWNED";
    }
  }
}
