package io.accio.core.system.objects;

import com.google.common.collect.Maps;
import io.accio.catalog.Table;
import io.accio.catalog.TableEntry;
import io.accio.core.system.objects.ObjectKey.Category;
import io.accio.core.system.scan.Restriction;
import io.accio.setting.SearchPath;
import io.accio.source.detail.TableDetails;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A schema as one statement sees it, with only the tables that its user may read. */
public abstract class CatalogSchema {
  private static final Map<String, Long> FIXED_OIDS =
      Map.of(SearchPath.CATALOG, CatalogObjects.CATALOG_SCHEMA, SearchPath.PUBLIC, 2200L);

  private final OidRegistry oids;
  private final String name;
  private final String sourceName;
  private final String nameInSource;

  CatalogSchema(OidRegistry oids, String name, String sourceName, String nameInSource) {
    this.oids = oids;
    this.name = name;
    this.sourceName = sourceName;
    this.nameInSource = nameInSource;
  }

  public final long oid() {
    Long fixed = sourceName.isEmpty() ? FIXED_OIDS.get(name) : null;
    return fixed == null ? oid(Category.SCHEMA, "", "") : fixed;
  }

  /** As clients know it, such as {@code shop} or {@code shop.sales}. */
  public final String name() {
    return name;
  }

  /** Empty if it is Accio's own. */
  public final String sourceName() {
    return sourceName;
  }

  public final String nameInSource() {
    return nameInSource;
  }

  /** Its tables and views whose names may pass. */
  public final List<CatalogRelation> tables(Restriction names) {
    Set<String> exact = names.values();
    Stream<TableEntry> found =
        exact != null && exact.size() <= SourceRequests.FEW_TABLES
            ? exact.stream().flatMap(each -> entry(each).stream())
            : entries().stream().filter(entry -> names.accepts(entry.name()));
    return found.map(this::relation).toList();
  }

  public final Optional<CatalogRelation> table(String exactName) {
    return entry(exactName).map(this::relation);
  }

  /**
   * Its indexes whose names may pass. Only the tables that may have such an index are described.
   */
  public final List<CatalogRelation> indexes(Restriction names) {
    Set<String> exact = names.values();
    if (exact != null && exact.stream().allMatch(each -> entry(each).isPresent())) {
      return List.of();
    }
    Set<String> indexed =
        names.equals(Restriction.NONE)
            ? Set.of()
            : Set.copyOf(Maps.filterKeys(indexedTables(), names::accepts).values());
    return entries().stream()
        .filter(entry -> entry.form() != Table.Form.VIEW && entry.form() != Table.Form.FILE)
        .filter(entry -> indexed.contains(entry.name()) || names.mayStartWith(entry.name() + "_"))
        .flatMap(entry -> relation(entry).indexes().stream())
        .filter(index -> names.accepts(index.name()))
        .toList();
  }

  abstract Collection<TableEntry> entries();

  abstract Optional<TableEntry> entry(String table);

  /** Empty if the table has gone, or cannot be described. */
  abstract Optional<TableDetails> details(String table);

  /** See {@link DetailReader#indexedTables}. */
  Map<String, String> indexedTables() {
    return Map.of();
  }

  /**
   * The schema of a table that a foreign key in this one names, if the user may read that table.
   */
  Optional<CatalogSchema> schemaOf(TableDetails.QualifiedTable table) {
    return Optional.empty();
  }

  /** The tables that have a foreign key to one of this schema's. */
  List<CatalogRelation> referencing(String table) {
    return List.of();
  }

  long tableOid(String table) {
    return oid(Category.TABLE, keyOf(table), "");
  }

  /** What stands for a table in the keys of oids. */
  String keyOf(String table) {
    return table;
  }

  Optional<CatalogRelation> withKey(String key) {
    return table(key);
  }

  final long oid(Category category, String parent, String own) {
    return oids.oid(new ObjectKey(category, sourceName, nameInSource, parent, own));
  }

  private CatalogRelation relation(TableEntry entry) {
    return new CatalogRelation(tableOid(entry.name()), this, entry, null);
  }
}
