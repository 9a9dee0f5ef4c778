package io.accio.core.system.scan;

import static java.util.Objects.requireNonNull;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.catalog.Column;
import io.accio.dialect.duckdb.DuckDbSyntax;
import io.accio.parse.Keywords;
import io.accio.target.ComputedRows;
import io.accio.target.LocalTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** One place where a query reads a system table, with all that is known to narrow it. */
final class SystemScan<T> {
  /** DuckDB parses so many values sooner than it loads a table of them. */
  private static final int MOST_INLINE_VALUES = 60;

  /** A column whose value must be among those of another part of the query. */
  private record Link(int column, Lineage values) {}

  private final Leaf.Local leaf;
  private final List<Column> columns;
  private final TableRows<T> table;
  private final Map<Integer, Restriction> restrictions = new TreeMap<>();
  private final List<Link> links = new ArrayList<>();
  private final Set<Integer> used = new HashSet<>();
  private @Nullable List<T> rows;

  SystemScan(Leaf.Local leaf, TableRows<T> table) {
    this.leaf = leaf;
    this.columns = leaf.table().columns();
    this.table = table;
  }

  void restrict(int column, Restriction restriction) {
    restrictions.merge(column, restriction, Restriction::and);
  }

  void link(int column, Lineage values) {
    links.add(new Link(column, values));
  }

  void use(int column) {
    used.add(column);
  }

  boolean isComputed() {
    return rows != null;
  }

  /** The values that are left in a column, once the rows have been computed. */
  Stream<String> values(int column) {
    return requireNonNull(rows).stream()
        .map(row -> table.value(row, columns.get(column)))
        .filter(Objects::nonNull);
  }

  long cost() {
    Map<Integer, Restriction> known = known();
    return isRuledOut(known) ? 0 : table.cost(byName(known));
  }

  /** Computes its rows, or narrows them by what has been learned since. */
  void compute() {
    Map<Integer, Restriction> known = known();
    Collection<T> candidates =
        rows != null ? rows : isRuledOut(known) ? List.of() : table.objects(byName(known));
    // Keys are at hand, where another column may take a request to the source for each row.
    List<Integer> tested = new ArrayList<>(known.keySet());
    tested.sort(Comparator.comparing(column -> !table.isKey(columns.get(column))));
    Stream<T> left = candidates.stream();
    for (int column : tested) {
      Restriction restriction = requireNonNull(known.get(column));
      left = left.filter(row -> restriction.accepts(table.value(row, columns.get(column))));
    }
    rows = left.toList();
  }

  /** Its rows, with NULL in the columns that nothing reads. Many are stored under this name. */
  RelNode toRelation(String name) {
    List<T> all = requireNonNull(rows);
    List<Column> loaded =
        IntStream.range(0, columns.size())
            .filter(used::contains)
            .mapToObj(columns::get)
            .filter(table::varies)
            .collect(Collectors.toCollection(ArrayList::new));
    if (loaded.isEmpty()) {
      loaded.add(columns.get(0));
    }
    RelNode stored =
        (long) all.size() * loaded.size() <= MOST_INLINE_VALUES
            ? inline(all, loaded)
            : computed(name, all, loaded);
    return Rel.project(
        stored,
        columns.stream()
            .map(
                column ->
                    loaded.contains(column)
                        ? Rex.column(stored, loaded.indexOf(column))
                        : Rex.constant(column.type(), table.constant(column)))
            .toList());
  }

  private RelNode inline(List<T> all, List<Column> loaded) {
    if (all.isEmpty()) {
      List<RexNode> nulls = loaded.stream().map(each -> Rex.constant(each.type(), null)).toList();
      return Rel.sort(new Leaf.Rows(leaf.getCluster(), List.of(nulls)), List.of(), 0, 0L);
    }
    return new Leaf.Rows(
        leaf.getCluster(),
        all.stream()
            .map(
                row ->
                    loaded.stream()
                        .map(column -> Rex.constant(column.type(), table.value(row, column)))
                        .toList())
            .toList());
  }

  private RelNode computed(String name, List<T> all, List<Column> loaded) {
    List<List<@Nullable String>> texts = new ArrayList<>();
    for (T row : all) {
      List<@Nullable String> values = new ArrayList<>(loaded.size());
      loaded.forEach(column -> values.add(table.value(row, column)));
      texts.add(values);
    }
    List<Column> fromText =
        loaded.stream()
            .map(
                column ->
                    Column.converted(
                        column.name(),
                        column.type(),
                        true,
                        "CAST({0} AS " + DuckDbSyntax.typeName(column.type()) + ")"))
            .toList();
    return new Leaf.Local(
        leaf.getCluster(),
        new LocalTable(
            leaf.table().name(),
            Keywords.quote(name),
            fromText,
            all.size(),
            new ComputedRows(texts)));
  }

  /** Its own restrictions, with those that follow from the scans that have been computed. */
  private Map<Integer, Restriction> known() {
    Map<Integer, Restriction> known = new TreeMap<>(restrictions);
    for (Link link : links) {
      link.values()
          .known()
          .ifPresent(
              values -> known.merge(link.column(), Restriction.among(values), Restriction::and));
    }
    return known;
  }

  private boolean isRuledOut(Map<Integer, Restriction> known) {
    return known.entrySet().stream()
        .anyMatch(
            each -> {
              Column column = columns.get(each.getKey());
              return Set.of().equals(each.getValue().values())
                  || (!table.varies(column) && !each.getValue().accepts(table.constant(column)));
            });
  }

  private Restrictions byName(Map<Integer, Restriction> known) {
    return name -> known.getOrDefault(position(name), Restriction.NONE);
  }

  private int position(String name) {
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no column " + name));
  }
}
