package io.accio.engine.copy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random view over a star schema, and random queries that are nearly or wholly within it. */
final class StarQueries {
  private static final Map<String, List<String>> JOINS =
      new TreeMap<>(
          Map.of(
              "shop.store t ON t.id = s.store", List.of("region", "city", "t.id"),
              "shop.item i ON i.id = s.item", List.of("brand", "i.id"),
              "shop.tag g ON g.item = s.item", List.of("label")));
  private static final List<String> KEYS =
      List.of("s.store", "s.item", "units", "day", "units % 2");
  private static final List<String> MEASURES =
      List.of(
          "count(*)",
          "sum(units)",
          "sum(price)",
          "count(price)",
          "avg(price)",
          "avg(units)",
          "min(price)",
          "max(day)",
          "sum(units * price)",
          "count(DISTINCT s.item)",
          "count(*) FILTER (WHERE units > 2)",
          "sum(price) FILTER (WHERE s.store < 4)",
          "bool_or(price > 5)",
          "max(s.store)");
  private static final List<String> FILTERS =
      List.of(
          "units > 1",
          "s.store <> 3",
          "price IS NOT NULL",
          "s.item = s.store",
          "day < '2024-03-01'",
          "units > 9");

  private final Random random;
  private final Map<String, String> joins = new TreeMap<>();
  private final List<String> keys;
  private final List<String> measures;
  private final List<String> filters;

  StarQueries(Random random) {
    this.random = random;
    some(List.copyOf(JOINS.keySet()), 45).forEach(join -> joins.put(join, kind()));
    this.keys = some(keysOf(joins), 65);
    this.measures = some(MEASURES, 65);
    this.filters = some(FILTERS, 10);
  }

  String view() {
    boolean grouped = random.nextInt(5) > 0;
    List<String> columns =
        grouped ? plus(plus(keys, measures), List.of("count(*)")) : plus(keys, List.of("price"));
    List<String> named =
        IntStream.range(0, columns.size()).mapToObj(i -> columns.get(i) + " AS c" + i).toList();
    return select(named, joins, filters)
        + (grouped && !keys.isEmpty() ? " GROUP BY " + String.join(", ", keys) : "");
  }

  String query() {
    Map<String, String> own = new TreeMap<>(joins);
    some(List.copyOf(JOINS.keySet()), 10).forEach(own::remove);
    some(List.copyOf(JOINS.keySet()), 12).forEach(join -> own.put(join, kind()));
    List<String> available = keysOf(own);
    List<String> groups =
        plus(some(keys, 40), some(available, 6)).stream()
            .filter(available::contains)
            .distinct()
            .limit(4)
            .toList();
    List<String> values = plus(plus(some(measures, 20), some(MEASURES, 3)), List.of("count(*)"));
    String by = String.join(", ", groups);
    String form = List.of("%s", "%s", "ROLLUP (%s)", "CUBE (%s)").get(random.nextInt(4));
    return select(plus(groups, values), own, plus(some(filters, 92), some(FILTERS, 7)))
        + (groups.isEmpty() ? "" : " GROUP BY " + form.formatted(by));
  }

  private static String select(
      List<String> columns, Map<String, String> joins, List<String> filters) {
    StringBuilder sql =
        new StringBuilder("SELECT " + String.join(", ", columns) + " FROM shop.sale s");
    joins.forEach((join, kind) -> sql.append(kind).append(join));
    return sql + (filters.isEmpty() ? "" : " WHERE " + String.join(" AND ", filters));
  }

  private String kind() {
    return random.nextBoolean() ? " JOIN " : " LEFT JOIN ";
  }

  private static List<String> keysOf(Map<String, String> joins) {
    return plus(KEYS, joins.keySet().stream().flatMap(join -> JOINS.get(join).stream()).toList());
  }

  private List<String> some(List<String> all, int percent) {
    return all.stream().filter(each -> random.nextInt(100) < percent).toList();
  }

  private static List<String> plus(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
