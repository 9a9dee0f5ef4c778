package io.accio.source.detail;

import com.google.common.collect.Iterables;
import io.accio.catalog.Column;
import io.accio.catalog.Domain;
import io.accio.catalog.Table;
import io.accio.parse.TypeName;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * All that a catalog declares about a table. Expressions and queries are in the source's own SQL.
 *
 * @param referenced false only if no foreign key refers to it, or finding out would take long
 */
public record TableDetails(
    String name,
    Table.Form form,
    Summary summary,
    List<Attribute> columns,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    List<Check> checks,
    boolean referenced) {
  /**
   * What is known of the table as a whole.
   *
   * @param query a view's
   * @param rows an estimate, like {@code bytes}
   */
  public record Summary(
      @Nullable String comment, @Nullable String query, @Nullable Long rows, @Nullable Long bytes) {
    public static final Summary NONE = new Summary(null, null, null, null);

    public Summary withQuery(@Nullable String text) {
      return new Summary(comment, text, rows, bytes);
    }
  }

  /** How a column gets a value that is not given. */
  public enum Generation {
    DEFAULT,
    IDENTITY_BY_DEFAULT,
    IDENTITY_ALWAYS,
    STORED
  }

  /**
   * A column.
   *
   * @param modifier as PostgreSQL's {@code atttypmod}
   * @param expression its default, or what it is computed from
   */
  public record Attribute(
      String name,
      SqlType type,
      int modifier,
      boolean notNull,
      Generation generation,
      @Nullable String expression,
      @Nullable String comment) {
    public static Attribute of(
        Column column, @Nullable String expression, @Nullable String comment) {
      int modifier =
          column.domain() instanceof Domain.Times times
                  && column.type().kind() != Kind.DATE
                  && times.scale() < TypeName.ALL_SECOND_DIGITS
              ? times.scale()
              : PgType.modifierOf(column.type());
      return new Attribute(
          column.name(),
          column.type(),
          modifier,
          !column.nullable(),
          Generation.DEFAULT,
          expression,
          comment);
    }

    public Attribute generated(Generation how) {
      return new Attribute(name, type, modifier, notNull, how, expression, comment);
    }

    public Attribute as(SqlType other) {
      return new Attribute(
          name, other, PgType.modifierOf(other), notNull, generation, expression, comment);
    }

    public Attribute required() {
      return new Attribute(name, type, modifier, true, generation, expression, comment);
    }
  }

  /** What an index promises. The first two are constraints. */
  public enum Uniqueness {
    PRIMARY_KEY,
    UNIQUE_CONSTRAINT,
    UNIQUE,
    NONE
  }

  /** When a constraint is checked. */
  public enum Deferral {
    NEVER,
    ON_REQUEST,
    BY_DEFAULT
  }

  /**
   * An index, or a key that has one.
   *
   * @param method PostgreSQL's name for it, such as {@code btree}
   * @param specification what follows USING in its definition, where the source is PostgreSQL
   */
  public record Index(
      String name,
      Uniqueness uniqueness,
      String method,
      List<IndexPart> parts,
      @Nullable String condition,
      @Nullable String specification,
      Deferral deferral,
      boolean valid,
      @Nullable Long bytes) {
    public Index(
        String name, Uniqueness uniqueness, List<IndexPart> parts, @Nullable String condition) {
      this(name, uniqueness, "btree", parts, condition, null, Deferral.NEVER, true, null);
    }

    public boolean isConstraint() {
      return uniqueness == Uniqueness.PRIMARY_KEY || uniqueness == Uniqueness.UNIQUE_CONSTRAINT;
    }

    /** Without the columns that it only carries along. */
    public List<IndexPart> key() {
      return parts.stream().filter(part -> !part.included()).toList();
    }
  }

  /**
   * One column or expression of an index.
   *
   * @param text a column's name, or else an expression
   */
  public record IndexPart(
      String text, boolean isColumn, boolean descending, boolean nullsFirst, boolean included) {
    public static IndexPart column(String name, boolean descending) {
      return new IndexPart(name, true, descending, descending, false);
    }
  }

  /** A table in the same source. */
  public record QualifiedTable(String schema, String table) {}

  /**
   * One of the table's own foreign keys.
   *
   * @param onUpdate an action as PostgreSQL's {@code confupdtype} codes it, like {@code onDelete}
   */
  public record ForeignKey(
      String name,
      List<String> columns,
      QualifiedTable target,
      List<String> targetColumns,
      char onUpdate,
      char onDelete,
      boolean matchesFully,
      Deferral deferral,
      boolean valid) {}

  public record Check(String name, String condition, List<String> columns, boolean valid) {}

  /** For a table of which no more is known than a query needs. */
  public static TableDetails of(Table table) {
    return of(table, Summary.NONE, position -> null);
  }

  /** Likewise, with the default of the column at each position from 0. */
  public static TableDetails of(
      Table table, Summary summary, IntFunction<@Nullable String> defaults) {
    DetailsCollector collector = new DetailsCollector();
    collector.table(table.name(), table.form(), summary, false);
    for (int i = 0; i < table.columns().size(); i++) {
      collector.column(table.name(), Attribute.of(table.columns().get(i), defaults.apply(i), null));
    }
    collector.primaryKey(table.name(), null, table.primaryKey());
    return collector.details().get(0);
  }

  public TableDetails withSummary(Summary other) {
    return new TableDetails(name, form, other, columns, indexes, foreignKeys, checks, referenced);
  }

  /** From 1; 0 if it has no such column. */
  public int position(String column) {
    return 1 + Iterables.indexOf(columns, each -> each.name().equals(column));
  }
}
