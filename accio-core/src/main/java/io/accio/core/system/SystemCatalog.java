package io.accio.core.system;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.accio.catalog.CatalogLookup;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.catalog.QualifiedName;
import io.accio.core.system.objects.CatalogCache;
import io.accio.core.system.objects.CatalogFunction;
import io.accio.core.system.objects.CatalogObjects;
import io.accio.core.system.objects.CatalogPrivileges;
import io.accio.core.system.objects.CatalogRelation;
import io.accio.core.system.objects.CatalogSchema;
import io.accio.core.system.objects.CatalogType;
import io.accio.core.system.objects.CatalogViewer;
import io.accio.core.system.scan.Restriction;
import io.accio.core.system.scan.TableRows;
import io.accio.parse.Identifiers;
import io.accio.parse.Name;
import io.accio.parse.TypeName;
import io.accio.setting.SearchPath;
import io.accio.source.detail.TableDetails;
import io.accio.types.PgType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables and functions of {@code pg_catalog}, as one statement sees them. */
public final class SystemCatalog implements CatalogLookup {
  /** As {@code pg_collation} has them. */
  private static final Map<Long, String> COLLATIONS =
      Map.of(100L, "default", 950L, "C", 951L, "POSIX");

  private final CatalogObjects objects;

  /** Asks no source. */
  public SystemCatalog(CatalogCache cache, CatalogViewer viewer) {
    this.objects = CatalogObjects.of(cache, viewer);
  }

  /**
   * The rows of a table such as {@code pg_catalog.pg_class}, to be computed before the query runs.
   */
  public TableRows<?> rows(String table) {
    return switch (table) {
      case "pg_catalog.pg_namespace" -> new RelationRows(objects).schemas();
      case "pg_catalog.pg_class" -> new RelationRows(objects).relations();
      case "pg_catalog.pg_attribute" -> new RelationRows(objects).columns();
      case "pg_catalog.pg_attrdef" -> new RelationRows(objects).defaults();
      case "pg_catalog.pg_description" -> new RelationRows(objects).comments();
      case "pg_catalog.pg_index" -> new KeyRows(objects.relations()).indexes();
      case "pg_catalog.pg_constraint" -> new KeyRows(objects.relations()).constraints();
      case "pg_catalog.pg_type" -> new TypeRows(objects).types();
      case "pg_catalog.pg_enum" -> new TypeRows(objects).labels();
      case "pg_catalog.pg_range" -> TypeRows.ranges();
      case "pg_catalog.pg_proc" -> new TypeRows(objects).functions();
      default -> TableRows.empty();
    };
  }

  private Optional<CatalogRelation> relation(long oid) {
    return objects.relations().withOid(oid);
  }

  private Optional<CatalogSchema> schema(long oid) {
    return objects
        .schemas()
        .matching(Restriction.NONE, Restriction.among(Set.of(Long.toString(oid))))
        .stream()
        .findFirst();
  }

  @Override
  public synchronized @Nullable Long oid(ObjectKind kind, String name) {
    if (kind == ObjectKind.FUNCTION && name.endsWith(")") && name.contains("(")) {
      return signature(name);
    }
    boolean isArray = kind == ObjectKind.TYPE && name.endsWith("[]");
    List<Name> parts = QualifiedName.parts(isArray ? name.substring(0, name.length() - 2) : name);
    String last = Iterables.getLast(parts).text();
    boolean builtIn =
        parts.size() == 1 || (parts.size() == 2 && parts.get(0).text().equals(SearchPath.CATALOG));
    Optional<Long> found =
        switch (kind) {
          case RELATION ->
              objects
                  .relations()
                  .named(parts, objects.viewer().catalog())
                  .map(CatalogRelation::oid);
          case SCHEMA -> objects.schemas().named(dotted(parts)).map(CatalogSchema::oid);
          case TYPE -> type(parts).map(type -> isArray ? type.array() : type.oid());
          case FUNCTION -> builtIn ? function(last) : Optional.empty();
          case ROLE ->
              keyOf(objects.viewer().privileges().roles(), last).filter(role -> parts.size() == 1);
          case COLLATION -> keyOf(COLLATIONS, last).filter(collation -> builtIn);
        };
    return found.orElse(null);
  }

  @Override
  public synchronized @Nullable String name(ObjectKind kind, long oid) {
    Optional<String> found =
        switch (kind) {
          case RELATION -> relation(oid).map(objects.relations()::sqlName);
          case SCHEMA -> schema(oid).map(CatalogSchema::name).map(Identifiers::quoteIfNeeded);
          case TYPE -> objects.types().withOid(oid).map(this::sqlName);
          case FUNCTION -> objects.functions().withOid(oid).map(CatalogFunction::name);
          case ROLE ->
              Optional.ofNullable(objects.viewer().privileges().roles().get(oid))
                  .map(Identifiers::quoteIfNeeded);
          case COLLATION ->
              Optional.ofNullable(COLLATIONS.get(oid)).map(Identifiers::quoteIfNeeded);
        };
    return found.orElse(null);
  }

  @Override
  public synchronized @Nullable Boolean isVisible(ObjectKind kind, long oid) {
    Optional<Boolean> found =
        switch (kind) {
          case RELATION -> relation(oid).map(objects.relations()::isVisible);
          case TYPE -> objects.types().withOid(oid).map(this::isVisible);
          default -> Optional.ofNullable(name(kind, oid)).map(name -> true);
        };
    return found.orElse(null);
  }

  @Override
  public synchronized List<String> searchPath(boolean implicit) {
    return objects.schemas().path(implicit);
  }

  @Override
  public synchronized @Nullable List<String> columnNames(long relation) {
    return relation(relation)
        .map(each -> each.columns().stream().map(TableDetails.Attribute::name).toList())
        .orElse(null);
  }

  @Override
  public synchronized @Nullable String indexDefinition(long index, int column) {
    return relation(index)
        .flatMap(
            each ->
                Optional.ofNullable(each.index())
                    .map(own -> DefinitionSql.ofIndex(each, own, column)))
        .orElse(null);
  }

  @Override
  public synchronized @Nullable String constraintDefinition(long constraint) {
    return objects
        .relations()
        .constraint(constraint)
        .map(each -> DefinitionSql.ofConstraint(each, objects.relations()))
        .orElse(null);
  }

  @Override
  public synchronized @Nullable String viewDefinition(long view) {
    return relation(view).map(each -> each.summary().query()).orElse(null);
  }

  @Override
  public synchronized @Nullable String comment(long relation, int column) {
    return relation(relation).map(each -> RelationRows.comment(each, column)).orElse(null);
  }

  @Override
  public @Nullable String functionArguments(long function) {
    return objects.functions().withOid(function).map(CatalogFunction::argumentsSql).orElse(null);
  }

  @Override
  public @Nullable String functionResult(long function) {
    return objects.functions().withOid(function).map(CatalogFunction::resultSql).orElse(null);
  }

  @Override
  public synchronized @Nullable Long size(long relation) {
    return relation(relation)
        .map(each -> each.kind() == 'v' ? Long.valueOf(0) : each.summary().bytes())
        .orElse(null);
  }

  @Override
  public synchronized @Nullable Long indexesSize(long relation) {
    return relation(relation)
        .map(table -> table.indexes().stream().map(index -> index.summary().bytes()).toList())
        .filter(sizes -> sizes.stream().allMatch(Objects::nonNull))
        .map(sizes -> sizes.stream().filter(Objects::nonNull).mapToLong(Long::longValue).sum())
        .orElse(null);
  }

  @Override
  public synchronized boolean hasPrivilege(
      @Nullable Long role, ObjectKind kind, long oid, String privilege) {
    CatalogPrivileges privileges = objects.viewer().privileges();
    return switch (kind) {
      case RELATION ->
          relation(oid).filter(each -> privileges.may(role, privilege, each.table())).isPresent();
      case SCHEMA -> schema(oid).filter(each -> privileges.may(role, privilege, each)).isPresent();
      case ROLE -> privileges.isMember(role, oid, privilege);
      default -> !privilege.endsWith(" OPTION");
    };
  }

  @Override
  public boolean hasDatabasePrivilege(@Nullable Long role, String privilege) {
    return objects.viewer().privileges().may(role, privilege);
  }

  private Optional<Long> function(String name) {
    List<CatalogFunction> named = objects.functions().named(name);
    if (named.size() > 1) {
      throw new AccioException(
          ErrorCode.AMBIGUOUS_FUNCTION, "More than one function is named " + name + ".");
    }
    return named.stream().findFirst().map(CatalogFunction::oid);
  }

  /** For a function's name with its parameters' types in parentheses. */
  private @Nullable Long signature(String text) {
    int open = text.indexOf('(');
    List<Optional<PgType>> parameters =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(text.substring(open + 1, text.length() - 1).replace("VARIADIC ", ""))
            .map(
                type ->
                    PgType.named(type.replace("\"", "")).or(() -> TypeName.parse(type).builtIn()))
            .toList();
    String name = Iterables.getLast(QualifiedName.parts(text.substring(0, open))).text();
    return objects.functions().named(name).stream()
        .filter(each -> each.parameters().stream().map(Optional::of).toList().equals(parameters))
        .findFirst()
        .map(CatalogFunction::oid)
        .orElse(null);
  }

  private Optional<CatalogType> type(List<Name> parts) {
    Stream<CatalogSchema> places =
        parts.size() == 1
            ? objects.schemas().searched()
            : objects.schemas().named(dotted(parts.subList(0, parts.size() - 1))).stream();
    return places
        .flatMap(schema -> objects.types().named(schema, Iterables.getLast(parts).text()).stream())
        .findFirst();
  }

  private boolean isVisible(CatalogType type) {
    return type.schema() == null
        || (objects.schemas().isSearched(type.schema())
            && type(List.of(new Name(type.name(), true, 0))).equals(Optional.of(type)));
  }

  private String sqlName(CatalogType type) {
    if (type.isBuiltIn()) {
      return type.base().sqlName();
    } else if (type.element() != 0) {
      return name(ObjectKind.TYPE, type.element()) + "[]";
    }
    String schema =
        isVisible(type)
            ? ""
            : Identifiers.quoteIfNeeded(requireNonNull(type.schema()).name()) + ".";
    return schema + Identifiers.quoteIfNeeded(type.name());
  }

  private static String dotted(List<Name> parts) {
    return parts.stream().map(Name::text).collect(joining("."));
  }

  private static Optional<Long> keyOf(Map<Long, String> names, String name) {
    return Maps.filterValues(names, name::equals).keySet().stream().findFirst();
  }
}
