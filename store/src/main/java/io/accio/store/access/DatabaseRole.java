package io.accio.store.access;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user or a role, which differ only in whether they may log in.
 *
 * @param id its oid, which no other role has had or will have
 * @param verifier of its password, in PostgreSQL's text form
 * @param memberOf the roles whose rights it has been given
 */
public record DatabaseRole(
    int id,
    String name,
    boolean superuser,
    boolean login,
    @Nullable String verifier,
    Set<Integer> memberOf) {
  /** Stands for every role in a grant. */
  public static final int PUBLIC = 0;

  /** The first user's, as in PostgreSQL. */
  public static final int FIRST = 10;

  public DatabaseRole {
    memberOf = Set.copyOf(memberOf);
  }

  public DatabaseRole withName(String next) {
    return new DatabaseRole(id, next, superuser, login, verifier, memberOf);
  }

  public DatabaseRole withAttributes(boolean isSuperuser, boolean mayLogIn) {
    return new DatabaseRole(id, name, isSuperuser, mayLogIn, verifier, memberOf);
  }

  public DatabaseRole withVerifier(@Nullable String next) {
    return new DatabaseRole(id, name, superuser, login, next, memberOf);
  }

  public DatabaseRole withMemberOf(Set<Integer> roles) {
    return new DatabaseRole(id, name, superuser, login, verifier, roles);
  }

  /** Leaves out the verifier. */
  @Override
  public String toString() {
    return name;
  }
}
