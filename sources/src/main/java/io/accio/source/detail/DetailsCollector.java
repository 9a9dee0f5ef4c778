package io.accio.source.detail;

import io.accio.catalog.Declarations.IndexColumn;
import io.accio.catalog.Declarations.Reference;
import io.accio.catalog.Table;
import io.accio.source.detail.TableDetails.Attribute;
import io.accio.source.detail.TableDetails.Check;
import io.accio.source.detail.TableDetails.Deferral;
import io.accio.source.detail.TableDetails.ForeignKey;
import io.accio.source.detail.TableDetails.Index;
import io.accio.source.detail.TableDetails.IndexPart;
import io.accio.source.detail.TableDetails.QualifiedTable;
import io.accio.source.detail.TableDetails.Summary;
import io.accio.source.detail.TableDetails.Uniqueness;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts together the rows of several catalog queries over one schema. What belongs to a table that
 * it has not been given, such as one created between the queries, is left out.
 */
public final class DetailsCollector {
  private static final String UNKNOWN_EXPRESSION = "<expression>";

  private final Map<String, TableDetails> tables = new LinkedHashMap<>();

  /** An index's name, changed to start with its table's and an underscore if it does not. */
  public static String prefixed(String table, String index) {
    return index.startsWith(table + "_") ? index : table + "_" + index;
  }

  /** The indexes that these are the columns of. */
  public static List<Index> indexes(List<IndexColumn> columns) {
    return grouped(columns, IndexColumn::index, IndexColumn::position).stream()
        .map(
            parts ->
                new Index(
                    parts.get(0).index(),
                    parts.get(0).unique() ? Uniqueness.UNIQUE : Uniqueness.NONE,
                    parts.stream().map(DetailsCollector::part).toList(),
                    parts.get(0).condition()))
        .toList();
  }

  public void table(String name, Table.Form form, Summary summary, boolean referenced) {
    tables.put(
        name,
        new TableDetails(
            name,
            form,
            summary,
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            referenced));
  }

  public void column(String table, Attribute column) {
    find(table).ifPresent(details -> details.columns().add(column));
  }

  /** Does nothing if there are no columns. */
  public void primaryKey(String table, @Nullable String name, List<String> columns) {
    if (!columns.isEmpty()) {
      List<IndexPart> parts = columns.stream().map(each -> IndexPart.column(each, false)).toList();
      String own = prefixed(table, Objects.requireNonNullElse(name, "pkey"));
      index(table, new Index(own, Uniqueness.PRIMARY_KEY, parts, null));
    }
  }

  public void index(String table, Index index) {
    find(table).ifPresent(details -> details.indexes().add(index));
  }

  public void foreignKey(String table, ForeignKey key) {
    find(table).ifPresent(details -> details.foreignKeys().add(key));
  }

  public void check(String table, Check check) {
    find(table).ifPresent(details -> details.checks().add(check));
  }

  /** Adds the foreign keys that these are the columns of. */
  public void references(List<Reference> columns) {
    for (List<Reference> parts :
        grouped(
            columns,
            each -> Arrays.asList(each.from().table(), each.name(), each.to().table()),
            Reference::position)) {
      Reference first = parts.get(0);
      List<String> own = parts.stream().map(each -> each.from().column()).toList();
      foreignKey(
          first.from().table(),
          new ForeignKey(
              Objects.requireNonNullElse(
                  first.name(), first.from().table() + "_" + String.join("_", own) + "_fkey"),
              own,
              new QualifiedTable(first.to().schema(), first.to().table()),
              parts.stream().map(each -> each.to().column()).toList(),
              action(first.onUpdate()),
              action(first.onDelete()),
              false,
              deferral(first.deferrability()),
              true));
    }
  }

  /** Ends the collecting. */
  public List<TableDetails> details() {
    return List.copyOf(tables.values());
  }

  private Optional<TableDetails> find(String table) {
    return Optional.ofNullable(tables.get(table));
  }

  private static <T> Collection<List<T>> grouped(
      List<T> rows, Function<T, Object> group, ToIntFunction<T> position) {
    return rows.stream()
        .sorted(Comparator.comparingInt(position))
        .collect(Collectors.groupingBy(group, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private static IndexPart part(IndexColumn part) {
    boolean descending = Boolean.TRUE.equals(part.descending());
    return part.column() == null
        ? new IndexPart(UNKNOWN_EXPRESSION, false, descending, descending, false)
        : IndexPart.column(part.column(), descending);
  }

  private static char action(int rule) {
    return switch (rule) {
      case DatabaseMetaData.importedKeyCascade -> 'c';
      case DatabaseMetaData.importedKeyRestrict -> 'r';
      case DatabaseMetaData.importedKeySetNull -> 'n';
      case DatabaseMetaData.importedKeySetDefault -> 'd';
      default -> 'a';
    };
  }

  private static Deferral deferral(int deferrability) {
    return switch (deferrability) {
      case DatabaseMetaData.importedKeyInitiallyDeferred -> Deferral.BY_DEFAULT;
      case DatabaseMetaData.importedKeyInitiallyImmediate -> Deferral.ON_REQUEST;
      default -> Deferral.NEVER;
    };
  }
}
