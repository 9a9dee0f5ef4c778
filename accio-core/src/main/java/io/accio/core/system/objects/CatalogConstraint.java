package io.accio.core.system.objects;

import static java.util.Objects.requireNonNull;

import io.accio.catalog.Table;
import io.accio.catalog.TableEntry;
import io.accio.core.system.objects.ObjectKey.Category;
import io.accio.source.detail.TableDetails.Attribute;
import io.accio.source.detail.TableDetails.Check;
import io.accio.source.detail.TableDetails.Deferral;
import io.accio.source.detail.TableDetails.ForeignKey;
import io.accio.source.detail.TableDetails.Index;
import io.accio.source.detail.TableDetails.IndexPart;
import io.accio.source.detail.TableDetails.Uniqueness;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A constraint of a table, other than NOT NULL. */
public sealed interface CatalogConstraint {
  CatalogRelation table();

  String name();

  /** As in {@code contype}. */
  char kind();

  List<String> columns();

  default Deferral deferral() {
    return Deferral.NEVER;
  }

  default boolean valid() {
    return true;
  }

  /** The index that enforces it, or that it refers to; 0 if there is none. */
  default long indexOid() {
    return 0;
  }

  default long oid() {
    return table().ownOid(Category.CONSTRAINT, kind() + name());
  }

  /** A primary key or a unique constraint. */
  record Key(CatalogRelation table, long indexOid, Index index) implements CatalogConstraint {
    @Override
    public String name() {
      return index.name();
    }

    @Override
    public char kind() {
      return index.uniqueness() == Uniqueness.PRIMARY_KEY ? 'p' : 'u';
    }

    @Override
    public List<String> columns() {
      return index.key().stream().map(IndexPart::text).toList();
    }

    @Override
    public Deferral deferral() {
      return index.deferral();
    }
  }

  record Foreign(CatalogRelation table, ForeignKey key, CatalogSchema targetSchema)
      implements CatalogConstraint {
    @Override
    public String name() {
      return key.name();
    }

    @Override
    public char kind() {
      return 'f';
    }

    @Override
    public List<String> columns() {
      return key.columns();
    }

    @Override
    public Deferral deferral() {
      return key.deferral();
    }

    @Override
    public boolean valid() {
      return key.valid();
    }

    /** The table that it refers to, which this does not describe. */
    public CatalogRelation target() {
      String name = key.target().table();
      return new CatalogRelation(
          targetSchema.tableOid(name), targetSchema, new TableEntry(name, Table.Form.TABLE), null);
    }

    /** MariaDB lets a key refer to the first columns of any index. */
    @Override
    public long indexOid() {
      Set<String> wanted = Set.copyOf(key.targetColumns());
      return target().indexes().stream()
          .filter(each -> wanted.equals(leadingColumns(each, wanted.size())))
          .min(
              Comparator.comparing(
                      (CatalogRelation each) -> requireNonNull(each.index()).key().size())
                  .thenComparing(each -> requireNonNull(each.index()).uniqueness()))
          .map(CatalogRelation::oid)
          .orElse(0L);
    }

    private static Set<String> leadingColumns(CatalogRelation index, int count) {
      return index.columns().stream().limit(count).map(Attribute::name).collect(Collectors.toSet());
    }
  }

  /** A CHECK. */
  record Condition(CatalogRelation table, Check check) implements CatalogConstraint {
    @Override
    public String name() {
      return check.name();
    }

    @Override
    public char kind() {
      return 'c';
    }

    @Override
    public List<String> columns() {
      return check.columns();
    }

    @Override
    public boolean valid() {
      return check.valid();
    }
  }
}
