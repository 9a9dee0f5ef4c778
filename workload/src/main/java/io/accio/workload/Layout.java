package io.accio.workload;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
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

  private static final Pattern TOKEN = Pattern.compile("'[^']*'|\"[^\"]*\"|--.*|\\w+|[(),]");
  private static final Pattern BEFORE_TABLE = Pattern.compile("from|join|,");
  private static final Pattern AFTER_FROM =
      Pattern.compile("select|where|group|having|window|order");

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
      return random(workload.tableNames(), workload.sources(), Long.parseLong(seed.group(1)));
    }
    String lowerCase = name.toLowerCase(Locale.ROOT);
    List<List<String>> later = workload.namedLayouts().get(lowerCase);
    if (later == null) {
      String known = String.join(", ", new TreeSet<>(workload.namedLayouts().keySet()));
      throw new IllegalArgumentException(
          "There is no layout " + name + ". Choose " + known + " or random:SEED.");
    }
    return new Layout(
        lowerCase,
        Maps.toMap(
            workload.tableNames(),
            table ->
                workload
                    .sources()
                    .get(Iterables.indexOf(later, some -> some.contains(table)) + 1)));
  }

  public List<String> tablesIn(String source) {
    return List.copyOf(Maps.filterValues(sources, source::equals).keySet());
  }

  /** The same layout for an engine that needs {@code source.schema.table}. */
  public Layout inSchema(String schema) {
    return new Layout(name, Maps.transformValues(sources, source -> source + "." + schema));
  }

  /** Puts each table's source before its name. Outside FROM, the same word may be a column. */
  public String qualify(String sql) {
    StringBuilder qualified = new StringBuilder();
    // For each open parenthesis, whether the text has got to its FROM clause.
    BitSet inFrom = new BitSet();
    int depth = 0;
    String previous = "";
    Matcher token = TOKEN.matcher(sql);
    while (token.find()) {
      String word = token.group().toLowerCase(Locale.ROOT);
      if (word.equals("(")) {
        inFrom.clear(++depth);
      } else if (word.equals(")")) {
        depth--;
      } else if (word.equals("from") || AFTER_FROM.matcher(word).matches()) {
        inFrom.set(depth, word.equals("from"));
      } else if (inFrom.get(depth)
          && BEFORE_TABLE.matcher(previous).matches()
          && sources.containsKey(word)) {
        token.appendReplacement(qualified, sources.get(word) + ".$0");
      }
      previous = word;
    }
    return token.appendTail(qualified).toString();
  }

  @Override
  public String toString() {
    return name;
  }
}
