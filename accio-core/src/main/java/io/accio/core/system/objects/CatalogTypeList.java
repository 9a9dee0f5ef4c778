package io.accio.core.system.objects;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.accio.catalog.Rights;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.system.objects.ObjectKey.Category;
import io.accio.core.system.scan.Restriction;
import io.accio.source.Source;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.SourceType;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The types that one statement sees: the built-in ones, and those that sources have defined. */
public final class CatalogTypeList {
  /** PostgreSQL's types that Accio only passes on, each with its oid and its array's. */
  private static final String OPAQUE =
      """
      tid 27 1010, xml 142 143, point 600 1017, lseg 601 1018, path 602 1019, box 603 1020,
      polygon 604 1027, line 628 629, circle 718 719, macaddr8 774 775, txid_snapshot 2970 2949,
      pg_lsn 3220 3221, tsvector 3614 3643, tsquery 3615 3645, regconfig 3734 3735,
      int4multirange 4451 6150, nummultirange 4532 6151, tsmultirange 4533 6152,
      tstzmultirange 4534 6153, datemultirange 4535 6155, int8multirange 4536 6157,
      pg_snapshot 5038 5039, xid8 5069 271""";

  private static final Map<String, CatalogType> BUILT_IN =
      Maps.uniqueIndex(
          Stream.concat(
                  PgType.all().stream().map(CatalogType::of),
                  Splitter.on(',')
                      .trimResults()
                      .splitToStream(OPAQUE)
                      .flatMap(CatalogTypeList::opaque))
              .iterator(),
          CatalogType::name);

  private static final Map<Long, CatalogType> BY_OID =
      Maps.uniqueIndex(BUILT_IN.values(), CatalogType::oid);
  private static final String ARRAY = "[]";

  private final CatalogCache cache;
  private final CatalogSchemas schemas;
  private final SourceRequests requests;
  private final FederatedCatalog catalog;

  /** For each source that has been asked, its types by the names that its columns have for them. */
  private final Map<String, Map<String, CatalogType>> defined = new HashMap<>();

  CatalogTypeList(
      CatalogCache cache,
      CatalogSchemas schemas,
      SourceRequests requests,
      FederatedCatalog catalog) {
    this.cache = cache;
    this.schemas = schemas;
    this.requests = requests;
    this.catalog = catalog;
  }

  /** Those that may pass. */
  public List<CatalogType> matching(Restriction oid, Restriction schema) {
    List<Source> sources =
        schemas.sources(oid).stream()
            .filter(schemas.sources(schema)::contains)
            .filter(source -> cache.of(source).reader.hasTypes())
            .toList();
    return Stream.concat(
            BUILT_IN.values().stream(),
            requests.schemas(sources).keySet().stream()
                .flatMap(source -> of(source).values().stream()))
        .toList();
  }

  public Optional<CatalogType> withOid(long oid) {
    return Optional.ofNullable(BY_OID.get(oid))
        .or(
            () ->
                schemas.sources(CatalogRelations.among(List.of(oid))).stream()
                    .flatMap(source -> of(source).values().stream())
                    .filter(type -> type.oid() == oid)
                    .findFirst());
  }

  public Optional<CatalogType> named(CatalogSchema schema, String name) {
    if (schema.oid() == CatalogObjects.CATALOG_SCHEMA) {
      return Optional.ofNullable(BUILT_IN.get(name));
    }
    return catalog.sources().find(schema.sourceName()).stream()
        .flatMap(source -> of(source).values().stream())
        .filter(type -> schema.equals(type.schema()) && type.name().equals(name))
        .findFirst();
  }

  /** The type of a column in this schema. One that has no name that a client could use is text. */
  public CatalogType ofColumn(CatalogSchema schema, SqlType type) {
    SqlType scalar = type.scalar();
    boolean isArray =
        type.kind() == Kind.ARRAY || (type.kind() == Kind.OPAQUE && type.name().endsWith(ARRAY));
    if (scalar.kind() != Kind.ENUM && scalar.kind() != Kind.OPAQUE && scalar.kind() != Kind.ROW) {
      return requireNonNull(BY_OID.get((long) PgType.of(type).oid()));
    }
    String name = scalar.name().replaceFirst("(\\[])+$", "");
    return Optional.ofNullable(BUILT_IN.get(isArray ? "_" + name : name))
        .filter(builtIn -> scalar.kind() == Kind.OPAQUE)
        .or(
            () ->
                catalog
                    .sources()
                    .find(schema.sourceName())
                    .filter(source -> scalar.kind() != Kind.ROW)
                    .map(source -> of(source).get(isArray ? name + ARRAY : name)))
        .orElse(requireNonNull(BUILT_IN.get(isArray ? "_text" : "text")));
  }

  private Map<String, CatalogType> of(Source source) {
    return defined.computeIfAbsent(source.name(), name -> read(source));
  }

  private Map<String, CatalogType> read(Source source) {
    DetailReader reader = cache.of(source).reader;
    List<SourceType> all =
        reader.hasTypes()
            ? requests.ask(source, () -> source.query(reader::types)).orElse(List.of())
            : List.of();
    Map<String, CatalogType> types = new HashMap<>();
    for (SourceType type : all) {
      schemas
          .of(new ObjectKey(Category.TYPE, source.name(), type.schema(), type.name(), ""))
          .filter(schema -> isShown(source, type))
          .ifPresent(
              schema -> {
                List<CatalogType> pair =
                    CatalogType.withArray(
                        schema.oid(Category.TYPE, type.name(), ""),
                        schema.oid(Category.ARRAY, type.name(), ""),
                        type.name(),
                        schema,
                        type.labels());
                types.put(type.sqlName(), pair.get(0));
                types.put(type.sqlName() + ARRAY, pair.get(1));
              });
    }
    return types;
  }

  private boolean isShown(Source source, SourceType type) {
    Rights rights = catalog.rights();
    return rights.reads(source.name(), type.schema())
        || type.tables().stream()
            .anyMatch(each -> rights.reads(source.name(), each.schema(), each.table()));
  }

  private static Stream<CatalogType> opaque(String declaration) {
    List<String> words = Splitter.on(' ').splitToList(declaration);
    return CatalogType.withArray(
        Long.parseLong(words.get(1)), Long.parseLong(words.get(2)), words.get(0), null, List.of())
        .stream();
  }
}
