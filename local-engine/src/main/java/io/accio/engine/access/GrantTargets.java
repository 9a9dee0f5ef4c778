package io.accio.engine.access;

import static java.util.stream.Collectors.joining;

import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.catalog.FoundTable;
import io.accio.core.catalog.SourceSchema;
import io.accio.engine.storage.OwnTables;
import io.accio.parse.AccessStatement;
import io.accio.parse.AccessStatement.Level;
import io.accio.parse.Name;
import io.accio.parse.Privilege;
import io.accio.parse.Statement;
import io.accio.setting.SearchPath;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.access.AccessControl;
import io.accio.store.access.Grant;
import io.accio.store.access.Securable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what a GRANT or REVOKE names, among what its user sees. */
public record GrantTargets(
    AccessStatement.Privileges statement,
    FederatedCatalog catalog,
    OwnTables tables,
    AccessControl control) {
  /**
   * Something that privileges are granted on.
   *
   * @param name for messages
   * @param privileges those that it can have
   */
  public record Target(Securable on, String name, Set<Privilege> privileges) {}

  private static final Set<Privilege> READ_ONLY = Set.of(Privilege.SELECT);
  static final Set<Privilege> WRITABLE =
      Set.of(
          Privilege.SELECT,
          Privilege.INSERT,
          Privilege.UPDATE,
          Privilege.DELETE,
          Privilege.TRUNCATE);

  public List<Target> resolve() {
    return statement.objects().stream().flatMap(parts -> resolve(parts).stream()).toList();
  }

  private List<Target> resolve(List<Name> parts) {
    Level level = statement.level();
    String written = parts.stream().map(Name::toString).collect(joining("."));
    if (parts.size() > (level == Level.TABLE ? 3 : isOfSchemas() ? 2 : 1)) {
      throw new AccioException(ErrorCode.SYNTAX, "The name " + written + " has too many parts.");
    } else if (level == Level.DATABASE) {
      return List.of(database(parts.get(0)));
    } else if (isOfSchemas() && isPublic(parts)) {
      return level == Level.SCHEMA
          ? List.of(
              new Target(
                  new Securable.PublicSchema(),
                  SearchPath.PUBLIC,
                  Set.of(Privilege.USAGE, Privilege.CREATE, Privilege.SELECT)))
          : own().all().stream()
              .filter(each -> catalog.rights().owns(each.id()))
              .map(GrantTargets::of)
              .toList();
    }

    try {
      return switch (level) {
        case TABLE -> List.of(table(parts));
        case SOURCE -> List.of(of(new Securable.WholeSource(catalog.source(parts.get(0)).name())));
        default -> inSchema(schema(parts));
      };
    } catch (AccioException e) {
      // What has gone from a source, or cannot be reached now, must still be revocable.
      boolean isDown = e.code() == ErrorCode.SOURCE_FAILED;
      if (statement.grant()
          || !catalog.rights().isSuperuser()
          || (!isDown && e.code() != ErrorCode.UNKNOWN_TABLE)) {
        throw e;
      }
      Securable.InSource known = granted(parts, isDown).orElseThrow(() -> e);
      return known instanceof Securable.Schema schema ? inSchema(schema) : List.of(of(known));
    }
  }

  private boolean isOfSchemas() {
    return statement.level() == Level.SCHEMA || statement.level() == Level.ALL_TABLES;
  }

  private boolean isPublic(List<Name> parts) {
    return parts.size() == 1
        && parts.get(0).text().equals(SearchPath.PUBLIC)
        && !catalog.isSource(parts.get(0));
  }

  private static Target database(Name name) {
    if (!name.text().equals(FederatedCatalog.DATABASE)) {
      throw new AccioException(ErrorCode.UNKNOWN_DATABASE, "There is no database " + name + ".")
          .withHint(
              "The one database is "
                  + FederatedCatalog.DATABASE
                  + ". For a source, write ON SOURCE.");
    }
    return new Target(
        new Securable.Database(), name.text(), Set.of(Privilege.CONNECT, Privilege.TEMPORARY));
  }

  private Target table(List<Name> parts) {
    FoundTable found;
    try {
      found = catalog.table(parts);
    } catch (AccioException e) {
      throw parts.size() == 1 && catalog.isSource(parts.get(0))
          ? e.withHint("For a whole source, write ON SOURCE " + parts.get(0) + ".")
          : e;
    }
    Table table = found.table();
    if (found.source() != null) {
      return of(new Securable.SourceTable(table.source(), table.schema(), table.name()));
    } else if (!table.schema().isEmpty()) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED,
          "Privileges on %s.%s are not supported.".formatted(table.schema(), table.name()));
    }
    return of(own().get(new Name(table.name(), true, 0)));
  }

  private Securable.Schema schema(List<Name> parts) {
    Name first = parts.get(0);
    SourceSchema named =
        SourceSchema.named(first.text(), catalog.sources())
            .filter(schema -> parts.size() == 1)
            .orElseGet(() -> new SourceSchema(catalog.source(first), null));
    Name schema = parts.size() == 2 ? parts.get(1) : new Name(named.nameInSource(), true, 0);
    return new Securable.Schema(named.source().name(), catalog.schema(named.source(), schema));
  }

  /** As in PostgreSQL, ALL TABLES are those that there are now. */
  private List<Target> inSchema(Securable.Schema schema) {
    if (statement.level() == Level.SCHEMA) {
      return List.of(of(schema));
    } else if (!catalog.rights().isSuperuser()) {
      throw GrantChange.superusersOnly();
    } else if (!statement.grant()) {
      return grantedInSources().filter(schema::holds).map(GrantTargets::of).toList();
    }
    return catalog.sources().get(schema.source()).tables(schema.schema()).stream()
        .map(table -> of(new Securable.SourceTable(schema.source(), schema.schema(), table)))
        .toList();
  }

  /** The one thing of this name that earlier grants are on, or are in. */
  private Optional<Securable.InSource> granted(List<Name> parts, boolean isDown) {
    List<Securable.InSource> found =
        grantedInSources()
            .map(
                on ->
                    isOfSchemas() && on instanceof Securable.SourceTable table
                        ? new Securable.Schema(table.source(), table.schema())
                        : on)
            .distinct()
            .filter(
                on ->
                    spellings(on, parts.get(0), isDown).anyMatch(spelling -> fits(parts, spelling)))
            .toList();
    if (found.size() > 1) {
      throw new AccioException(
              ErrorCode.AMBIGUOUS_NAME,
              "Grants are on several things of that name, and their source cannot be asked.")
          .withHint("Write it in full, as accio.grants has it.");
    }
    return found.stream().findFirst();
  }

  private Stream<List<String>> spellings(Securable.InSource on, Name first, boolean isDown) {
    if (on instanceof Securable.SourceTable table && statement.level() == Level.TABLE) {
      return prefixes(table.source(), table.schema(), first, isDown)
          .map(prefix -> Stream.concat(prefix.stream(), Stream.of(table.table())).toList());
    } else if (on instanceof Securable.Schema schema && isOfSchemas()) {
      return prefixes(schema.source(), schema.schema(), first, isDown);
    }
    return on instanceof Securable.WholeSource && statement.level() == Level.SOURCE
        ? Stream.of(List.of(on.source()))
        : Stream.empty();
  }

  /** Any schema may be the default one of a source that cannot say. */
  private Stream<List<String>> prefixes(String source, String schema, Name first, boolean isDown) {
    Stream<List<String>> full = Stream.of(List.of(source, schema), List.of(source + "." + schema));
    return first.isAmong(List.of(source))
            && catalog.sources().find(source).stream()
                .allMatch(it -> isDown || it.defaultSchema().equals(schema))
        ? Stream.concat(full, Stream.of(List.of(source)))
        : full;
  }

  private static boolean fits(List<Name> parts, List<String> spelling) {
    return parts.size() == spelling.size()
        && IntStream.range(0, parts.size())
            .allMatch(i -> parts.get(i).isAmong(List.of(spelling.get(i))));
  }

  private Stream<Securable.InSource> grantedInSources() {
    return control.grants().stream()
        .map(Grant::on)
        .filter(Securable.InSource.class::isInstance)
        .map(Securable.InSource.class::cast)
        .distinct();
  }

  private Namespace own() {
    return tables.store().ifPresent().map(tables::visible).orElseGet(Namespace::new);
  }

  private static Target of(SchemaObject object) {
    return new Target(
        new Securable.OwnObject(object.id()),
        object.label(),
        object.kind() == Statement.Kind.TABLE ? WRITABLE : READ_ONLY);
  }

  private static Target of(Securable.InSource part) {
    return new Target(
        part,
        part.name(),
        part instanceof Securable.SourceTable
            ? READ_ONLY
            : Set.of(
                Privilege.SELECT,
                part instanceof Securable.Schema ? Privilege.USAGE : Privilege.REPLICATE));
  }
}
