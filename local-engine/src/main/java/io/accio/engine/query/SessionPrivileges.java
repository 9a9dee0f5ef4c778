package io.accio.engine.query;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Enums;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import io.accio.core.system.objects.CatalogPrivileges;
import io.accio.core.system.objects.CatalogRelation;
import io.accio.core.system.objects.CatalogSchema;
import io.accio.parse.Keywords;
import io.accio.parse.Privilege;
import io.accio.setting.SearchPath;
import io.accio.store.SchemaObject;
import io.accio.store.access.DatabaseRole;
import io.accio.store.access.Grant;
import io.accio.store.access.Securable;
import io.accio.store.access.UserRights;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The roles and rights in PostgreSQL's terms, for one statement's catalog. What is in a source
 * belongs to the first user. As there, an owner has every privilege, even one that nothing could
 * use.
 */
final class SessionPrivileges implements CatalogPrivileges {
  /** As an {@code aclitem} spells them, and in its order. */
  private static final Map<Privilege, String> LETTERS =
      ImmutableMap.of(
          Privilege.INSERT, "a",
          Privilege.SELECT, "r",
          Privilege.UPDATE, "w",
          Privilege.DELETE, "d",
          Privilege.TRUNCATE, "D",
          Privilege.USAGE, "U",
          Privilege.CREATE, "C");

  private final Supplier<UserRights> user;
  private final Supplier<Map<Long, String>> roles;
  private final Supplier<Map<String, Long>> objects;
  private final Supplier<Multimap<Securable, Grant>> grants;

  SessionPrivileges(Supplier<UserRights> rights, LocalRelations relations) {
    Supplier<UserRights> once = Suppliers.memoize(rights::get);
    this.user = once;
    this.roles =
        Suppliers.memoize(
            () ->
                once.get().control().roles().stream()
                    .collect(toMap(role -> (long) role.id(), DatabaseRole::name)));
    this.objects =
        Suppliers.memoize(
            () ->
                relations.objects(SearchPath.PUBLIC).stream()
                    .collect(
                        toMap(relations.schema()::nameOf, SchemaObject::id, (one, same) -> one)));
    this.grants =
        Suppliers.memoize(() -> Multimaps.index(once.get().control().grants(), Grant::on));
  }

  @Override
  public Map<Long, String> roles() {
    return roles.get();
  }

  @Override
  public long owner(CatalogRelation table) {
    return is(table.schema(), SearchPath.TEMPORARY)
        ? user.get().id()
        : object(table).map(id -> user.get().control().owner(id)).orElse(DatabaseRole.FIRST);
  }

  /** They include those on all that holds the table. */
  @Override
  public @Nullable List<String> grants(CatalogRelation table) {
    CatalogSchema schema = table.schema();
    Optional<Securable> own =
        schema.sourceName().isEmpty()
            ? object(table).map(Securable.OwnObject::new)
            : Optional.of(
                new Securable.SourceTable(
                    schema.sourceName(), schema.nameInSource(), table.name()));
    return items(
        owner(table),
        "arwdDxt",
        Stream.concat(
            own.stream().flatMap(on -> grants.get().get(on).stream()),
            grantsOn(schema).filter(grant -> grant.privilege() == Privilege.SELECT)));
  }

  @Override
  public @Nullable List<String> grants(CatalogSchema schema) {
    return items(DatabaseRole.FIRST, "UC", grantsOn(schema));
  }

  @Override
  public boolean may(@Nullable Long role, String privilege, CatalogRelation table) {
    UserRights rights = rights(role);
    CatalogSchema schema = table.schema();
    Optional<Long> object = object(table);
    if (rights.isSuperuser()) {
      return true;
    } else if (object.isPresent()) {
      return rights.owns(object.get())
          || Enums.getIfPresent(Privilege.class, privilege)
              .toJavaUtil()
              .filter(known -> rights.may(known, object.get()))
              .isPresent();
    } else if (is(schema, SearchPath.TEMPORARY)) {
      return rights.id() == user.get().id();
    }
    return privilege.equals("SELECT")
        && (schema.sourceName().isEmpty()
            || rights.reads(schema.sourceName(), schema.nameInSource(), table.name()));
  }

  @Override
  public boolean may(@Nullable Long role, String privilege, CatalogSchema schema) {
    UserRights rights = rights(role);
    return switch (privilege) {
      case "USAGE" ->
          schema.sourceName().isEmpty() || rights.sees(schema.sourceName(), schema.nameInSource());
      case "CREATE" ->
          rights.isSuperuser()
              || (is(schema, SearchPath.PUBLIC) && rights.creates(false))
              || (is(schema, SearchPath.TEMPORARY) && rights.creates(true));
      default -> rights.isSuperuser();
    };
  }

  /** Nobody can make a schema. */
  @Override
  public boolean may(@Nullable Long role, String privilege) {
    return switch (privilege) {
      case "CONNECT" -> true;
      case "TEMP", "TEMPORARY" -> rights(role).creates(true);
      default -> !privilege.startsWith("CREATE") && rights(role).isSuperuser();
    };
  }

  @Override
  public boolean isMember(@Nullable Long role, long group, String privilege) {
    UserRights rights = rights(role);
    return rights.isSuperuser()
        || (!privilege.endsWith(" OPTION") && rights.isMemberOf((int) group));
  }

  /** An oid that no role has stands for one with no rights. */
  private UserRights rights(@Nullable Long role) {
    if (role == null) {
      return user.get();
    }
    boolean exists = role == DatabaseRole.PUBLIC || roles().containsKey(role);
    return user.get().of(exists ? role.intValue() : -1);
  }

  private Optional<Long> object(CatalogRelation table) {
    return is(table.schema(), SearchPath.PUBLIC)
        ? Optional.ofNullable(objects.get().get(table.name()))
        : Optional.empty();
  }

  private Stream<Grant> grantsOn(CatalogSchema schema) {
    String source = schema.sourceName();
    Stream<Securable> places =
        source.isEmpty()
            ? Stream.<Securable>of(new Securable.PublicSchema())
                .filter(on -> is(schema, SearchPath.PUBLIC))
            : Stream.of(
                new Securable.Schema(source, schema.nameInSource()),
                new Securable.WholeSource(source));
    return places.flatMap(on -> grants.get().get(on).stream());
  }

  /** The owner's item, and then one for each grantee. */
  private @Nullable List<String> items(long owner, String ownersLetters, Stream<Grant> all) {
    Multimap<Long, Privilege> byGrantee = LinkedHashMultimap.create();
    all.filter(grant -> grant.grantee() != owner && LETTERS.containsKey(grant.privilege()))
        .forEach(grant -> byGrantee.put((long) grant.grantee(), grant.privilege()));
    if (byGrantee.isEmpty()) {
      return null;
    }

    List<String> items = new ArrayList<>(List.of(item(owner, ownersLetters, owner)));
    byGrantee
        .asMap()
        .forEach(
            (grantee, held) ->
                items.add(
                    item(
                        grantee,
                        String.join("", Maps.filterKeys(LETTERS, held::contains).values()),
                        owner)));
    return items;
  }

  private String item(long grantee, String letters, long grantor) {
    return name(grantee) + "=" + letters + "/" + name(grantor);
  }

  private String name(long role) {
    String name = roles().getOrDefault(role, "");
    return name.matches("\\w*") ? name : Keywords.quote(name);
  }

  private static boolean is(CatalogSchema schema, String own) {
    return schema.sourceName().isEmpty() && schema.name().equals(own);
  }
}
