package io.accio.store.access;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.accio.catalog.Rights;
import io.accio.parse.Privilege;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * What one role may do under one {@link AccessControl}. A role that has been dropped may do
 * nothing.
 */
public final class UserRights implements Rights {
  private static final Securable PUBLIC_SCHEMA = new Securable.PublicSchema();

  private final AccessVersion version;
  private final int id;
  private final String name;
  private final boolean superuser;
  private final boolean login;
  private final Set<Integer> memberships;
  private final SetMultimap<Securable, Privilege> held = HashMultimap.create();
  private final Set<String> sources = new HashSet<>();
  private final SetMultimap<String, String> schemas = HashMultimap.create();
  private final SetMultimap<Securable.Schema, String> tables = HashMultimap.create();

  UserRights(AccessVersion version, int id) {
    AccessControl control = version.control();
    Optional<DatabaseRole> role = control.role(id);
    this.version = version;
    this.id = id;
    this.name = role.map(DatabaseRole::name).orElse("");
    this.superuser = role.filter(DatabaseRole::superuser).isPresent();
    this.login = role.filter(DatabaseRole::login).isPresent();
    this.memberships = control.memberships(id);
    boolean inPublic = role.isPresent() || id == DatabaseRole.PUBLIC;
    for (Grant grant : control.grants()) {
      if (grant.grantee() == DatabaseRole.PUBLIC ? inPublic : isMemberOf(grant.grantee())) {
        hold(grant);
      }
    }
  }

  /** All roles, grants and owners, as they were when these rights were worked out. */
  public AccessControl control() {
    return version.control();
  }

  /** Another role's rights at the same moment. */
  public UserRights of(int role) {
    return version.rights(role);
  }

  public int id() {
    return id;
  }

  @Override
  public String user() {
    return name;
  }

  @Override
  public boolean isSuperuser() {
    return superuser;
  }

  public boolean mayLogIn() {
    return login;
  }

  /** Whether it is that role, or has been given its rights. */
  public boolean isMemberOf(int role) {
    return memberships.contains(role);
  }

  /** Whether it has the privilege on just this thing, whatever it has on those that hold it. */
  public boolean has(Privilege privilege, Securable on) {
    return superuser || held.containsEntry(on, privilege);
  }

  @Override
  public boolean replicates(String source) {
    return has(Privilege.REPLICATE, new Securable.WholeSource(source));
  }

  @Override
  public boolean creates(boolean temporary) {
    return temporary
        ? has(Privilege.TEMPORARY, new Securable.Database())
        : has(Privilege.CREATE, PUBLIC_SCHEMA);
  }

  @Override
  public UserRights ofOwner(long view) {
    return of(control().owner(view));
  }

  @Override
  public boolean owns(long object) {
    return superuser || isMemberOf(control().owner(object));
  }

  @Override
  public boolean may(Privilege privilege, long object) {
    return owns(object)
        || has(privilege, new Securable.OwnObject(object))
        || (privilege == Privilege.SELECT && has(privilege, PUBLIC_SCHEMA));
  }

  @Override
  public boolean sees(long object) {
    return may(Privilege.SELECT, object) || held.containsKey(new Securable.OwnObject(object));
  }

  @Override
  public boolean sees(String source) {
    return superuser || sources.contains(source);
  }

  @Override
  public boolean sees(String source, String schema) {
    return reads(source, schema) || schemas.containsEntry(source, schema);
  }

  @Override
  public boolean reads(String source) {
    return has(Privilege.SELECT, new Securable.WholeSource(source));
  }

  @Override
  public boolean reads(String source, String schema) {
    return has(Privilege.SELECT, new Securable.Schema(source, schema))
        || (reads(source) && !version.isSystemSchema(source, schema));
  }

  @Override
  public boolean reads(String source, String schema, String table) {
    return reads(source, schema) || grantedTables(source, schema).contains(table);
  }

  @Override
  public Set<String> grantedSchemas(String source) {
    return Collections.unmodifiableSet(schemas.get(source));
  }

  @Override
  public Set<String> grantedTables(String source, String schema) {
    return Collections.unmodifiableSet(tables.get(new Securable.Schema(source, schema)));
  }

  private void hold(Grant grant) {
    held.put(grant.on(), grant.privilege());
    if (grant.on() instanceof Securable.InSource part) {
      sources.add(part.source());
    }
    if (grant.on() instanceof Securable.Schema schema) {
      schemas.put(schema.source(), schema.schema());
    } else if (grant.on() instanceof Securable.SourceTable table) {
      schemas.put(table.source(), table.schema());
      tables.put(new Securable.Schema(table.source(), table.schema()), table.table());
    }
  }
}
