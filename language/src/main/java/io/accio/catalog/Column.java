package io.accio.catalog;

import io.accio.types.SqlType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a source's table. It ties the column's type to the SQL that reads it exactly.
 *
 * @param read SQL in which {@code {0}} stands for the column. It gives a value that the dialect's
 *     allow-list may treat as a true {@code type}: it adds the collation, widening or check that
 *     the bare column lacks.
 * @param bareEquality what the bare column is good for, where {@code read} would hide it from an
 *     index
 * @param comparand SQL in which {@code {0}} stands for a value of {@code type}. It gives that value
 *     in a form that the bare column can be compared with, such as in the column's character set.
 * @param domain what it can hold; null where the database compares it rightly with any value
 * @param presence null unless {@code read} gives NULL for some value that the source holds
 * @param misfit SQL in which {@code {0}} stands for the column. It gives the text of a value that
 *     is not of {@code type}, on which {@code read} fails, and NULL for any other. It is null where
 *     every value fits.
 * @param origin the source's column that {@code {0}} stands for, if this one is derived from it
 * @param computation null unless it is a call of the source's routines, which a view needs copied
 */
public record Column(
    String name,
    SqlType type,
    boolean nullable,
    String read,
    BareEquality bareEquality,
    String comparand,
    @Nullable Domain domain,
    @Nullable Presence presence,
    @Nullable String misfit,
    @Nullable String origin,
    @Nullable Computation computation)
    implements Serializable {
  public static final String AS_IT_IS = "{0}";

  public Column(
      String name, SqlType type, boolean nullable, String read, BareEquality bareEquality) {
    this(name, type, nullable, read, bareEquality, AS_IT_IS);
  }

  public Column(
      String name,
      SqlType type,
      boolean nullable,
      String read,
      BareEquality bareEquality,
      String comparand) {
    this(name, type, nullable, read, bareEquality, comparand, null);
  }

  public Column(
      String name,
      SqlType type,
      boolean nullable,
      String read,
      BareEquality bareEquality,
      String comparand,
      @Nullable Domain domain) {
    this(name, type, nullable, read, bareEquality, comparand, domain, null, null, null, null);
  }

  /**
   * Tells a column's values from those that only stand for NULL, such as a zero date. The latter
   * are below every constant. The former can be used bare.
   *
   * @param test a range of the bare column, which is {@code {0}}
   * @param indexed whether some index has the column, and so may give its rows in order
   */
  public record Presence(String test, boolean indexed) implements Serializable {}

  /** How {@code =} and {@code IN} between the bare column and constants relate to ours. */
  public enum BareEquality {
    /** They keep the same rows. */
    EXACT,
    /** They keep at least our rows, so they can narrow a search ahead of the exact test. */
    LOOSER,
    /** They may lose rows or fail. */
    UNUSABLE
  }

  /**
   * A value that the source computes from one row of a table.
   *
   * @param anyColumn the name of one of that table's
   */
  public static Column computed(
      String name, SqlType type, String read, String anyColumn, Computation computation) {
    return new Column(
        name,
        type,
        true,
        read,
        BareEquality.UNUSABLE,
        AS_IT_IS,
        null,
        null,
        null,
        anyColumn,
        computation);
  }

  /** A column that the source treats just as we do. */
  public static Column plain(String name, SqlType type, boolean nullable) {
    return new Column(name, type, nullable, AS_IT_IS, BareEquality.EXACT);
  }

  /** A column that is of no use but through {@code read}. */
  public static Column converted(String name, SqlType type, boolean nullable, String read) {
    return new Column(name, type, nullable, read, BareEquality.UNUSABLE);
  }

  public Column within(Domain domain) {
    return new Column(
        name,
        type,
        nullable,
        read,
        bareEquality,
        comparand,
        domain,
        presence,
        misfit,
        origin,
        computation);
  }

  /** This plain column, with NULL in the place of each value that fails the test. */
  public Column nullUnless(Presence present) {
    String value = "CASE WHEN " + present.test() + " THEN {0} END";
    return new Column(
        name,
        type,
        true,
        value,
        bareEquality,
        comparand,
        domain,
        present,
        misfit,
        origin,
        computation);
  }

  public Column withMisfit(String text) {
    return new Column(
        name,
        type,
        nullable,
        read,
        bareEquality,
        comparand,
        domain,
        presence,
        text,
        origin,
        computation);
  }

  /**
   * Two columns that between them read any value of this one: the values that fit its type, and the
   * text of those that do not. There are none if every value fits.
   */
  public List<Column> parts() {
    if (misfit == null) {
      return List.of();
    }
    String fitting = "CASE WHEN (" + misfit + ") IS NULL THEN " + read + " END";
    return List.of(
        derived(" (fitting)", type, fitting), derived(" (misfit)", SqlType.TEXT, misfit));
  }

  private Column derived(String suffix, SqlType result, String sql) {
    return new Column(
        name + suffix,
        result,
        true,
        sql,
        BareEquality.UNUSABLE,
        AS_IT_IS,
        null,
        null,
        null,
        name,
        null);
  }
}
