package io.accio.core.system.objects;

import static java.util.Objects.requireNonNull;

import io.accio.catalog.Column;
import io.accio.catalog.TableEntry;
import io.accio.core.system.objects.ObjectKey.Category;
import io.accio.parse.Identifiers;
import io.accio.source.detail.TableDetails;
import io.accio.source.detail.TableDetails.Attribute;
import io.accio.source.detail.TableDetails.ForeignKey;
import io.accio.source.detail.TableDetails.Generation;
import io.accio.source.detail.TableDetails.Index;
import io.accio.source.detail.TableDetails.IndexPart;
import io.accio.source.detail.TableDetails.Summary;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table, a view or an index. A table is described only once something other than its name and
 * kind is asked for.
 *
 * @param entry the table or view that it is, or whose index it is
 */
public record CatalogRelation(
    long oid, CatalogSchema schema, TableEntry entry, @Nullable Index index) {
  public String name() {
    return index == null ? entry.name() : index.name();
  }

  /** With its schema, as SQL. */
  public String qualifiedName() {
    return Identifiers.quoteIfNeeded(schema.name()) + "." + Identifiers.quoteIfNeeded(name());
  }

  /**
   * As in {@code relkind}. A client could not tell a file or a source's foreign table from a table.
   */
  public char kind() {
    if (index != null) {
      return 'i';
    }
    return switch (entry.form()) {
      case VIEW -> 'v';
      case MATERIALIZED_VIEW -> 'm';
      default -> 'r';
    };
  }

  /** Itself, or an index's table. */
  public CatalogRelation table() {
    return index == null
        ? this
        : new CatalogRelation(schema.tableOid(entry.name()), schema, entry, null);
  }

  /** Those of {@link #table}. They are empty if it cannot be described. */
  public TableDetails details() {
    return schema
        .details(entry.name())
        .orElseGet(
            () ->
                new TableDetails(
                    entry.name(),
                    entry.form(),
                    Summary.NONE,
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    false));
  }

  public Summary summary() {
    return index == null
        ? details().summary()
        : new Summary(null, null, details().summary().rows(), index.bytes());
  }

  public List<Attribute> columns() {
    return index == null
        ? details().columns()
        : index.parts().stream().map(this::attribute).toList();
  }

  /** Without those that have a column which queries do not see. */
  public List<CatalogRelation> indexes() {
    if (index != null) {
      return List.of();
    }
    return details().indexes().stream()
        .filter(
            each ->
                hasAll(
                    each.parts().stream()
                        .filter(IndexPart::isColumn)
                        .map(IndexPart::text)
                        .toList()))
        .map(each -> new CatalogRelation(ownOid(Category.INDEX, each.name()), schema, entry, each))
        .toList();
  }

  /** Without the foreign keys to tables that the user may not read. */
  public List<CatalogConstraint> constraints() {
    if (index != null) {
      return List.of();
    }
    List<CatalogConstraint> all = new ArrayList<>();
    for (CatalogRelation each : indexes()) {
      if (requireNonNull(each.index).isConstraint()) {
        all.add(new CatalogConstraint.Key(this, each.oid, each.index));
      }
    }
    for (ForeignKey key : details().foreignKeys()) {
      schema
          .schemaOf(key.target())
          .filter(target -> hasAll(key.columns()))
          .ifPresent(target -> all.add(new CatalogConstraint.Foreign(this, key, target)));
    }
    details().checks().forEach(check -> all.add(new CatalogConstraint.Condition(this, check)));
    return all;
  }

  /** The tables that have a foreign key to it. */
  public List<CatalogRelation> referencing() {
    return index == null ? schema.referencing(entry.name()) : List.of();
  }

  /** The numbers of some of its table's columns. */
  public List<Integer> positions(List<String> columns) {
    return columns.stream().map(details()::position).toList();
  }

  /** The oid of a column's row in {@code pg_attrdef}. */
  public long defaultOid(String column) {
    return ownOid(Category.DEFAULT, column);
  }

  long ownOid(Category category, String name) {
    return schema.oid(category, schema.keyOf(entry.name()), name);
  }

  private boolean hasAll(List<String> columns) {
    return !positions(columns).contains(0);
  }

  /** The type of an expression is not known. */
  private Attribute attribute(IndexPart part) {
    if (!part.isColumn()) {
      return Attribute.of(Column.plain("expr", SqlType.TEXT, true), null, null);
    }
    Attribute own = details().columns().get(details().position(part.text()) - 1);
    return new Attribute(
        own.name(), own.type(), own.modifier(), false, Generation.DEFAULT, null, null);
  }
}
