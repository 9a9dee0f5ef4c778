package io.accio.engine.query;

import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.system.scan.TableRows;
import io.accio.parse.Identifiers;
import io.accio.setting.SearchPath;
import io.accio.store.access.AccessControl;
import io.accio.store.access.DatabaseRole;
import io.accio.store.access.Grant;
import io.accio.store.access.Securable;
import io.accio.store.access.UserRights;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The rows of {@code pg_roles}, {@code pg_auth_members} and {@code accio.grants}. */
final class AccessTables {
  /** A grant, with what it is on as GRANT would name that. */
  private record NamedGrant(Grant grant, String kind, String name) {}

  private AccessTables() {}

  static TableRows<?> roles(AccessControl control) {
    return TableRows.<DatabaseRole>of(wanted -> control.roles())
        .column("oid", DatabaseRole::id)
        .column("rolname", DatabaseRole::name)
        .column("rolsuper", DatabaseRole::superuser)
        .column("rolcanlogin", DatabaseRole::login)
        .column("rolcreaterole", DatabaseRole::superuser)
        .fixed("rolinherit", true)
        .fixed("rolcreatedb", false)
        .fixed("rolreplication", false)
        .fixed("rolbypassrls", false)
        .fixed("rolconnlimit", -1)
        .fixed("rolpassword", "********");
  }

  static TableRows<?> members(AccessControl control) {
    return TableRows.<Map.Entry<Integer, Integer>>of(
            wanted ->
                control.roles().stream()
                    .flatMap(
                        role ->
                            role.memberOf().stream()
                                .sorted()
                                .map(group -> Map.entry(group, role.id())))
                    .toList())
        .column("roleid", Map.Entry::getKey)
        .column("member", Map.Entry::getValue)
        .fixed("grantor", DatabaseRole.FIRST);
  }

  /** Those that apply to the user, and those on what the user owns. */
  static TableRows<?> grants(UserRights user, LocalRelations relations) {
    return TableRows.<NamedGrant>of(
            wanted -> {
              Map<Long, String> names = new HashMap<>();
              relations
                  .objects(SearchPath.PUBLIC)
                  .forEach(each -> names.put(each.id(), relations.schema().nameOf(each)));
              return user.control().grants().stream()
                  .filter(grant -> concerns(grant, user))
                  .flatMap(grant -> named(grant, names).stream())
                  .toList();
            })
        .column(
            "grantee",
            row ->
                user.control().role(row.grant.grantee()).map(DatabaseRole::name).orElse("public"))
        .column("privilege", row -> row.grant.privilege().name())
        .column("kind", NamedGrant::kind)
        .column("name", NamedGrant::name);
  }

  private static boolean concerns(Grant grant, UserRights user) {
    return user.isSuperuser()
        || grant.grantee() == DatabaseRole.PUBLIC
        || user.isMemberOf(grant.grantee())
        || (grant.on() instanceof Securable.OwnObject own && user.owns(own.id()));
  }

  /** Empty for an object that has been dropped. */
  private static Optional<NamedGrant> named(Grant grant, Map<Long, String> objects) {
    Securable on = grant.on();
    if (on instanceof Securable.OwnObject own) {
      return Optional.ofNullable(objects.get(own.id()))
          .map(name -> new NamedGrant(grant, "TABLE", Identifiers.quoteIfNeeded(name)));
    } else if (on instanceof Securable.InSource part) {
      String kind =
          on instanceof Securable.SourceTable
              ? "TABLE"
              : on instanceof Securable.Schema ? "SCHEMA" : "SOURCE";
      return Optional.of(new NamedGrant(grant, kind, part.name()));
    }
    return Optional.of(
        on instanceof Securable.Database
            ? new NamedGrant(grant, "DATABASE", FederatedCatalog.DATABASE)
            : new NamedGrant(grant, "SCHEMA", SearchPath.PUBLIC));
  }
}
