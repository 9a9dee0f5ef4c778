package io.accio.workload;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which source holds each table.
 *
 * @param sources by table name
 */
public record Layout(String name, Map<String, String> sources) {
  public static final String FIRST_SOURCE = "db1";
  public static final String SECOND_SOURCE = "db2";

  private static final Pattern RANDOM = Pattern.compile("random:(\\d{1,18})");

  // Only these places name a table: elsewhere the same word may be a column.
  private static final Pattern TABLE_LIST =
      Pattern.compile(
          "\\b(?:FROM|JOIN)\\s+(?:\\w+(?:\\s+(?:AS\\s+)?\\w+)?\\s*,\\s*)*\\w+", CASE_INSENSITIVE);
  private static final Pattern TABLE_IN_LIST = Pattern.compile("(^\\w+\\s+|,\\s*)(\\w+)");

  public Layout {
    sources = ImmutableMap.copyOf(sources);
  }

  /** Deals the tables at random, and leaves no source empty while there are tables enough. */
  public static Layout random(List<String> tables, List<String> sources, long seed) {
    Random random = new Random(seed);
    List<String> places = new ArrayList<>(sources);
    while (places.size() < tables.size()) {
      places.add(sources.get(random.nextInt(sources.size())));
    }
    Collections.shuffle(places, random);
    return new Layout(
        "random:" + seed, Maps.toMap(tables, table -> places.get(tables.indexOf(table))));
  }

  static Layout named(String name, Workload workload) {
    Matcher seed = RANDOM.matcher(name);
    if (seed.matches()) {
      return random(
          workload.tableNames(),
          List.of(FIRST_SOURCE, SECOND_SOURCE),
          Long.parseLong(seed.group(1)));
    }
    String lowerCase = name.toLowerCase(Locale.ROOT);
    List<String> second = workload.namedLayouts().get(lowerCase);
    if (second == null) {
      String known = String.join(", ", new TreeSet<>(workload.namedLayouts().keySet()));
      throw new IllegalArgumentException(
          "There is no layout " + name + ". Choose " + known + " or random:SEED.");
    }
    return new Layout(
        lowerCase,
        Maps.toMap(
            workload.tableNames(), table -> second.contains(table) ? SECOND_SOURCE : FIRST_SOURCE));
  }

  public List<String> tablesIn(String source) {
    return List.copyOf(Maps.filterValues(sources, source::equals).keySet());
  }

  /** The same layout for an engine that needs {@code source.schema.table}. */
  public Layout inSchema(String schema) {
    return new Layout(name, Maps.transformValues(sources, source -> source + "." + schema));
  }

  /** Puts each table's source before its name in a workload's query. */
  public String qualify(String sql) {
    return TABLE_LIST
        .matcher(sql)
        .replaceAll(list -> TABLE_IN_LIST.matcher(list.group()).replaceAll(this::qualifyTable));
  }

  @Override
  public String toString() {
    return name;
  }

  private String qualifyTable(MatchResult item) {
    String source = sources.get(item.group(2));
    return source == null ? item.group() : item.group(1) + source + "." + item.group(2);
  }
}
