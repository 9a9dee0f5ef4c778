package io.accio.core.system;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.accio.core.system.objects.CatalogFunction;
import io.accio.core.system.objects.CatalogObjects;
import io.accio.core.system.objects.CatalogType;
import io.accio.core.system.objects.CatalogViewer;
import io.accio.core.system.scan.Restriction;
import io.accio.core.system.scan.TableRows;
import io.accio.core.system.scan.TableRows.Cost;
import io.accio.function.Role;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.Set;

/** The rows of the catalog's tables of types and functions. */
record TypeRows(CatalogObjects objects) {
  /** The oid of the language {@code internal}. */
  private static final long INTERNAL = 12;

  /** Their values are compressed, but kept in the row. */
  private static final Set<String> STORED_IN_ROW = Set.of("numeric", "inet", "cidr");

  private record Label(CatalogType type, long oid, int position) {}

  TableRows<?> types() {
    return TableRows.of(
            wanted -> objects.types().matching(wanted.on("oid"), wanted.on("typnamespace")))
        .costing(Cost.SCHEMAS, "oid", "typnamespace")
        .column("oid", CatalogType::oid)
        .column("typname", CatalogType::name)
        .column(
            "typnamespace",
            type -> type.schema() == null ? CatalogObjects.CATALOG_SCHEMA : type.schema().oid())
        .fixed("typowner", CatalogViewer.FIRST_USER)
        .column("typlen", type -> type.length())
        .column("typbyval", TypeRows::isPassedByValue)
        .column("typtype", CatalogType::form)
        .column("typcategory", CatalogType::category)
        .column("typispreferred", type -> type.isBuiltIn() && type.base().isPreferred())
        .fixed("typisdefined", true)
        .column(
            "typdelim",
            type ->
                Set.of("box", "_box").contains(type.name()) && type.schema() == null ? ';' : ',')
        .column("typelem", CatalogType::element)
        .column("typarray", CatalogType::array)
        .column("typinput", type -> type.base().routine("in"))
        .column("typoutput", type -> type.base().routine("out"))
        .column("typreceive", type -> type.base().routine("recv"))
        .column("typsend", type -> type.base().routine("send"))
        .column("typalign", TypeRows::alignment)
        .column("typstorage", TypeRows::storage)
        .fixed("typtypmod", -1)
        .column("typcollation", CatalogType::collation);
  }

  TableRows<?> labels() {
    return TableRows.of(
            wanted ->
                objects.types().matching(wanted.on("enumtypid"), Restriction.NONE).stream()
                    .flatMap(
                        type ->
                            Streams.mapWithIndex(
                                type.labelOids().stream(),
                                (oid, i) -> new Label(type, oid, (int) i)))
                    .toList())
        .costing(Cost.TABLE_NAMES, "enumtypid")
        .column("oid", Label::oid)
        .column("enumtypid", label -> label.type.oid())
        .column("enumsortorder", label -> label.position + 1)
        .column("enumlabel", label -> label.type.labels().get(label.position));
  }

  static TableRows<?> ranges() {
    return TableRows.of(wanted -> SqlType.RANGES)
        .column("rngtypid", range -> PgType.of(range).oid())
        .column("rngsubtype", range -> PgType.of(range.elementType()).oid());
  }

  TableRows<?> functions() {
    return TableRows.of(wanted -> objects.functions().all())
        .column("oid", CatalogFunction::oid)
        .column("proname", CatalogFunction::name)
        .fixed("pronamespace", CatalogObjects.CATALOG_SCHEMA)
        .fixed("proowner", CatalogViewer.FIRST_USER)
        .fixed("prolang", INTERNAL)
        .fixed("procost", 1)
        .column(
            "provariadic", each -> each.variadic() ? Iterables.getLast(each.parameters()).oid() : 0)
        .column("prokind", CatalogFunction::kind)
        .column("proisstrict", CatalogFunction::strict)
        .column("proretset", each -> each.role() == Role.TABLE)
        .column("provolatile", each -> each.deterministic() ? 'i' : 'v')
        .fixed("proparallel", 's')
        .column("pronargs", each -> each.parameters().size())
        .column("prorettype", each -> each.result().oid())
        .column("proargtypes", each -> each.parameters().stream().map(PgType::oid).toList())
        .column("prosrc", CatalogFunction::name);
  }

  static boolean isPassedByValue(CatalogType type) {
    return type.length() > 0 && type.length() <= Long.BYTES;
  }

  static char alignment(CatalogType type) {
    return switch (type.length()) {
      case 1 -> 'c';
      case 2 -> 's';
      case 8 -> 'd';
      default -> 'i';
    };
  }

  static char storage(CatalogType type) {
    if (type.length() > 0) {
      return 'p';
    }
    return STORED_IN_ROW.contains(type.base().name()) ? 'm' : 'x';
  }
}
