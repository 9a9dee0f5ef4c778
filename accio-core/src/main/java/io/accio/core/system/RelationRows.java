package io.accio.core.system;

import io.accio.core.system.objects.CatalogObjects;
import io.accio.core.system.objects.CatalogRelation;
import io.accio.core.system.objects.CatalogSchema;
import io.accio.core.system.objects.CatalogType;
import io.accio.core.system.objects.CatalogViewer;
import io.accio.core.system.scan.Restriction;
import io.accio.core.system.scan.TableRows;
import io.accio.core.system.scan.TableRows.Cost;
import io.accio.setting.SearchPath;
import io.accio.source.detail.TableDetails.Attribute;
import io.accio.source.detail.TableDetails.Generation;
import io.accio.source.detail.TableDetails.Index;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of the catalog's tables of schemas, relations and columns. */
record RelationRows(CatalogObjects objects) {
  private static final long PG_CLASS = 1259;
  private static final long PAGE_BYTES = 8192;
  private static final long HEAP = 2;

  /** As {@code pg_am} has them. */
  private static final Map<String, Long> INDEX_METHODS =
      Map.of(
          "btree", 403L, "hash", 405L, "gist", 783L, "gin", 2742L, "brin", 3580L, "spgist", 4000L);

  /** A column with its number, from 1. */
  private record Numbered(CatalogRelation relation, int number, Attribute column) {}

  private record Comment(CatalogRelation relation, int column, @Nullable String text) {}

  TableRows<?> schemas() {
    return TableRows.of(
            wanted -> objects.schemas().matching(wanted.on("nspname"), wanted.on("oid")))
        .costing(Cost.SCHEMAS, "oid", "nspname")
        .column("oid", CatalogSchema::oid)
        .column("nspname", CatalogSchema::name)
        .fixed("nspowner", CatalogViewer.FIRST_USER)
        .column("nspacl", objects.viewer().privileges()::grants);
  }

  TableRows<?> relations() {
    return TableRows.of(
            wanted ->
                objects
                    .relations()
                    .matching(
                        wanted.on("oid"),
                        wanted.on("relnamespace"),
                        wanted.on("relname"),
                        wanted.on("relkind").accepts("i")))
        .costing(Cost.TABLE_NAMES, "oid")
        .inSchemas("relnamespace", "relname")
        .column("oid", CatalogRelation::oid)
        .column("relname", CatalogRelation::name)
        .column("relnamespace", relation -> relation.schema().oid())
        .column("relkind", CatalogRelation::kind)
        .column("relowner", relation -> objects.viewer().privileges().owner(relation.table()))
        .column(
            "relacl",
            relation ->
                relation.index() == null ? objects.viewer().privileges().grants(relation) : null)
        .column("relam", RelationRows::accessMethod)
        .column(
            "relpersistence",
            relation -> relation.schema().name().equals(SearchPath.TEMPORARY) ? 't' : 'p')
        .column(
            "relreplident",
            relation -> relation.kind() == 'r' || relation.kind() == 'm' ? 'd' : 'n')
        .column("relhasrules", relation -> relation.kind() == 'v' || relation.kind() == 'm')
        .fixed("relispopulated", true)
        .column(
            "relpages",
            relation ->
                Math.min(
                    Integer.MAX_VALUE,
                    Objects.requireNonNullElse(relation.summary().bytes(), 0L) / PAGE_BYTES))
        .column(
            "reltuples",
            relation -> (float) Objects.requireNonNullElse(relation.summary().rows(), -1L))
        .column("relnatts", relation -> relation.columns().size())
        .column("relhasindex", relation -> !relation.indexes().isEmpty())
        .column(
            "relchecks",
            relation -> relation.index() == null ? relation.details().checks().size() : 0)
        .column("relhastriggers", RelationRows::mayHaveTriggers);
  }

  TableRows<?> columns() {
    return TableRows.of(wanted -> columns(wanted.on("attrelid"), true))
        .costing(Cost.COLUMNS, "attrelid")
        .column("attrelid", each -> each.relation.oid())
        .column("attname", each -> each.column.name())
        .column("attnum", Numbered::number)
        .column("atttypid", each -> type(each).oid())
        .column("atttypmod", each -> each.column.modifier())
        .column("attlen", each -> type(each).length())
        .column(
            "attndims",
            each -> type(each).name().startsWith("_") && type(each).element() != 0 ? 1 : 0)
        .column("attbyval", each -> TypeRows.isPassedByValue(type(each)))
        .column("attalign", each -> TypeRows.alignment(type(each)))
        .column("attstorage", each -> TypeRows.storage(type(each)))
        .column("attcollation", each -> type(each).collation())
        .column("attnotnull", each -> each.column.notNull())
        .column("atthasdef", each -> each.column.expression() != null)
        .column(
            "attidentity",
            each ->
                switch (each.column.generation()) {
                  case IDENTITY_ALWAYS -> "a";
                  case IDENTITY_BY_DEFAULT -> "d";
                  default -> "";
                })
        .column("attgenerated", each -> each.column.generation() == Generation.STORED ? "s" : "")
        .fixed("attstattarget", -1)
        .fixed("attcacheoff", -1)
        .fixed("attislocal", true);
  }

  TableRows<?> defaults() {
    return TableRows.of(
            wanted ->
                columns(wanted.on("adrelid"), false).stream()
                    .filter(each -> each.column.expression() != null)
                    .toList())
        .costing(Cost.COLUMNS, "adrelid")
        .column("oid", each -> each.relation.defaultOid(each.column.name()))
        .column("adrelid", each -> each.relation.oid())
        .column("adnum", Numbered::number)
        .column("adbin", each -> each.column.expression());
  }

  TableRows<?> comments() {
    return TableRows.of(
            wanted ->
                objects.relations().described(wanted.on("objoid"), Restriction.NONE, false).stream()
                    .flatMap(RelationRows::comments)
                    .toList())
        .costing(Cost.COLUMNS, "objoid")
        .column("objoid", each -> each.relation.oid())
        .fixed("classoid", PG_CLASS)
        .column("objsubid", Comment::column)
        .column("description", Comment::text);
  }

  /** On a relation, or for a number from 1 on that column. */
  static @Nullable String comment(CatalogRelation relation, int column) {
    if (column == 0) {
      return relation.summary().comment();
    }
    List<Attribute> columns = relation.columns();
    return column < 0 || column > columns.size() ? null : columns.get(column - 1).comment();
  }

  private static Stream<Comment> comments(CatalogRelation relation) {
    return IntStream.rangeClosed(0, relation.columns().size())
        .mapToObj(column -> new Comment(relation, column, comment(relation, column)))
        .filter(each -> each.text != null);
  }

  private List<Numbered> columns(Restriction relations, boolean withIndexes) {
    List<Numbered> all = new ArrayList<>();
    for (CatalogRelation relation :
        objects.relations().described(relations, Restriction.NONE, withIndexes)) {
      List<Attribute> columns = relation.columns();
      for (int i = 0; i < columns.size(); i++) {
        all.add(new Numbered(relation, i + 1, columns.get(i)));
      }
    }
    return all;
  }

  private CatalogType type(Numbered column) {
    return objects.types().ofColumn(column.relation.schema(), column.column.type());
  }

  private static long accessMethod(CatalogRelation relation) {
    Index index = relation.index();
    if (index != null) {
      return INDEX_METHODS.getOrDefault(index.method(), 0L);
    }
    return relation.kind() == 'v' ? 0 : HEAP;
  }

  /**
   * PostgreSQL enforces foreign keys by triggers, so clients look for keys only where this holds.
   */
  private static boolean mayHaveTriggers(CatalogRelation relation) {
    return relation.kind() == 'r'
        && (relation.details().referenced() || !relation.details().foreignKeys().isEmpty());
  }
}
