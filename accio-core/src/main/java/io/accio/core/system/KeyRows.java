package io.accio.core.system;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import io.accio.core.system.objects.CatalogConstraint;
import io.accio.core.system.objects.CatalogConstraint.Foreign;
import io.accio.core.system.objects.CatalogRelation;
import io.accio.core.system.objects.CatalogRelations;
import io.accio.core.system.scan.Restriction;
import io.accio.core.system.scan.Restrictions;
import io.accio.core.system.scan.TableRows;
import io.accio.core.system.scan.TableRows.Cost;
import io.accio.source.detail.TableDetails.Deferral;
import io.accio.source.detail.TableDetails.Index;
import io.accio.source.detail.TableDetails.IndexPart;
import io.accio.source.detail.TableDetails.Uniqueness;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The rows of {@code pg_index} and {@code pg_constraint}. */
record KeyRows(CatalogRelations relations) {
  TableRows<?> indexes() {
    return TableRows.of(this::indexes)
        .costing(Cost.COLUMNS, "indrelid", "indexrelid")
        .column("indexrelid", CatalogRelation::oid)
        .column("indrelid", each -> each.table().oid())
        .column("indnatts", each -> index(each).parts().size())
        .column("indnkeyatts", each -> index(each).key().size())
        .column("indisunique", each -> index(each).uniqueness() != Uniqueness.NONE)
        .column("indnullsnotdistinct", each -> DefinitionSql.takesNullsForEqual(index(each)))
        .column("indisprimary", each -> index(each).uniqueness() == Uniqueness.PRIMARY_KEY)
        .column("indimmediate", each -> index(each).deferral() == Deferral.NEVER)
        .column("indisvalid", each -> index(each).valid())
        .fixed("indisready", true)
        .fixed("indislive", true)
        .column(
            "indkey",
            each ->
                index(each).parts().stream()
                    .map(part -> part.isColumn() ? each.details().position(part.text()) : 0)
                    .toList())
        .column("indcollation", each -> Collections.nCopies(index(each).key().size(), 0))
        .column("indclass", each -> Collections.nCopies(index(each).key().size(), 0))
        .column(
            "indoption",
            each ->
                index(each).key().stream()
                    .map(part -> (part.descending() ? 1 : 0) + (part.nullsFirst() ? 2 : 0))
                    .toList())
        .column(
            "indexprs",
            each ->
                Strings.emptyToNull(
                    index(each).parts().stream()
                        .filter(part -> !part.isColumn())
                        .map(IndexPart::text)
                        .collect(joining(", "))))
        .column("indpred", each -> index(each).condition());
  }

  TableRows<?> constraints() {
    return TableRows.of(this::constraints)
        .costing(Cost.COLUMNS, "conrelid", "oid", "confrelid")
        .inSchemas("connamespace", null)
        .column("oid", CatalogConstraint::oid)
        .column("conname", CatalogConstraint::name)
        .column("connamespace", each -> each.table().schema().oid())
        .column("contype", CatalogConstraint::kind)
        .column("condeferrable", each -> each.deferral() != Deferral.NEVER)
        .column("condeferred", each -> each.deferral() == Deferral.BY_DEFAULT)
        .column("convalidated", CatalogConstraint::valid)
        .column("conrelid", each -> each.table().oid())
        .column("conindid", CatalogConstraint::indexOid)
        .column(
            "conkey",
            each -> each.columns().isEmpty() ? null : each.table().positions(each.columns()))
        .column("confrelid", each -> each instanceof Foreign key ? key.target().oid() : 0)
        .column(
            "confkey",
            each ->
                each instanceof Foreign key
                    ? key.target().positions(key.key().targetColumns())
                    : null)
        .column("confupdtype", each -> each instanceof Foreign key ? key.key().onUpdate() : ' ')
        .column("confdeltype", each -> each instanceof Foreign key ? key.key().onDelete() : ' ')
        .column(
            "confmatchtype",
            each -> each instanceof Foreign key ? key.key().matchesFully() ? 'f' : 's' : ' ')
        .fixed("conislocal", true)
        .column("connoinherit", each -> each.kind() != 'c')
        .column(
            "conbin",
            each ->
                each instanceof CatalogConstraint.Condition check
                    ? check.check().condition()
                    : null);
  }

  private List<CatalogRelation> indexes(Restrictions wanted) {
    Restriction table = wanted.on("indrelid");
    Restriction own = wanted.on("indexrelid");
    if (isNarrower(own, table)) {
      return relations.described(own, Restriction.NONE, true).stream()
          .filter(each -> each.index() != null)
          .toList();
    }
    return relations.described(table, Restriction.NONE, false).stream()
        .flatMap(each -> each.indexes().stream())
        .toList();
  }

  private List<CatalogConstraint> constraints(Restrictions wanted) {
    Restriction table = wanted.on("conrelid");
    Restriction target = wanted.on("confrelid");
    Optional<List<Long>> own = wanted.on("oid").oids();
    if (own.isPresent()) {
      return own.get().stream().flatMap(oid -> relations.constraint(oid).stream()).toList();
    }
    List<CatalogRelation> tables =
        isNarrower(target, table) && !target.accepts("0")
            ? relations.referencing(target.oids().orElseThrow())
            : relations.described(table, wanted.on("connamespace"), false);
    return tables.stream().flatMap(each -> each.constraints().stream()).toList();
  }

  private static boolean isNarrower(Restriction one, Restriction other) {
    return one.values() != null
        && (other.values() == null || one.values().size() < other.values().size());
  }

  private static Index index(CatalogRelation relation) {
    return requireNonNull(relation.index());
  }
}
