package io.accio.store.access;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.accio.catalog.Rights;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Every role, grant and owner at one moment. The names of its fields are part of the store's
 * format.
 *
 * @param secret random text that stays with the store
 * @param lastRole the highest id that a role has had
 * @param owners the role that owns each view and local table, by their ids, unless it is the first
 *     user
 */
public record AccessControl(
    String secret,
    int lastRole,
    List<DatabaseRole> roles,
    Set<Grant> grants,
    Map<Long, Integer> owners) {
  /** Lower oids are for what PostgreSQL comes with. */
  private static final int LAST_BUILT_IN = 16383;

  private static final int SECRET_BYTES = 32;

  public AccessControl {
    roles = List.copyOf(roles);
    grants = ImmutableSet.copyOf(grants);
    owners = Map.copyOf(owners);
  }

  /** Only the first user, who has no password yet. */
  static AccessControl initial() {
    byte[] secret = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    return new AccessControl(
        HexFormat.of().formatHex(secret),
        LAST_BUILT_IN,
        List.of(
            new DatabaseRole(DatabaseRole.FIRST, Rights.FIRST_USER, true, true, null, Set.of())),
        Set.of(),
        Map.of());
  }

  public Optional<DatabaseRole> role(String name) {
    return roles.stream().filter(role -> role.name().equals(name)).findFirst();
  }

  public Optional<DatabaseRole> role(int id) {
    return roles.stream().filter(role -> role.id() == id).findFirst();
  }

  /** The role that owns a view or a local table. */
  public int owner(long object) {
    return owners.getOrDefault(object, DatabaseRole.FIRST);
  }

  /** The role and all whose rights it has, also by way of others. None if it has been dropped. */
  public Set<Integer> memberships(int id) {
    Set<Integer> reached = new HashSet<>();
    Deque<Integer> next = new ArrayDeque<>(List.of(id));
    while (!next.isEmpty()) {
      role(next.pop())
          .filter(role -> reached.add(role.id()))
          .ifPresent(role -> next.addAll(role.memberOf()));
    }
    return reached;
  }

  /** With a role that is new, or in the place of the one that has its id. */
  public AccessControl with(DatabaseRole role) {
    List<DatabaseRole> next =
        Stream.concat(roles.stream().filter(other -> other.id() != role.id()), Stream.of(role))
            .sorted(Comparator.comparingInt(DatabaseRole::id))
            .toList();
    return new AccessControl(secret, Math.max(lastRole, role.id()), next, grants, owners);
  }

  /**
   * Without a role, its grants and its members. Anything that it was still creating stays its own,
   * and so does not come by the first user's rights.
   */
  public AccessControl withoutRole(int id) {
    List<DatabaseRole> next =
        roles.stream()
            .filter(role -> role.id() != id)
            .map(role -> role.withMemberOf(Sets.difference(role.memberOf(), Set.of(id))))
            .toList();
    return new AccessControl(secret, lastRole, next, grants, owners)
        .revoking(grant -> grant.grantee() == id);
  }

  public AccessControl granting(Collection<Grant> more) {
    return new AccessControl(
        secret, lastRole, roles, Sets.union(grants, new LinkedHashSet<>(more)), owners);
  }

  public AccessControl revoking(Predicate<Grant> revoked) {
    return new AccessControl(
        secret, lastRole, roles, Sets.filter(grants, grant -> !revoked.test(grant)), owners);
  }

  public AccessControl withOwner(long object, int role) {
    Map<Long, Integer> next = new HashMap<>(owners);
    next.put(object, role);
    next.values().removeIf(owner -> owner == DatabaseRole.FIRST);
    return new AccessControl(secret, lastRole, roles, grants, next);
  }

  /** Without the grants and owners of views and local tables that have gone. */
  public AccessControl withoutObjects(Set<Long> gone) {
    return new AccessControl(
            secret, lastRole, roles, grants, Maps.filterKeys(owners, id -> !gone.contains(id)))
        .revoking(
            grant -> grant.on() instanceof Securable.OwnObject own && gone.contains(own.id()));
  }

  /** The ids of the views and local tables that it mentions. */
  public Set<Long> objects() {
    return Stream.concat(
            owners.keySet().stream(),
            grants.stream()
                .map(Grant::on)
                .filter(Securable.OwnObject.class::isInstance)
                .map(on -> ((Securable.OwnObject) on).id()))
        .collect(toSet());
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "roles " + roles;
  }
}
