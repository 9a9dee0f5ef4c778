package io.accio.workload;

import com.google.common.base.Splitter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One query of a workload.
 *
 * @param name such as {@code q3}
 * @param sql in PostgreSQL's syntax with bare table names, which {@link Layout#qualify} places
 * @param sortColumns the answer's columns that ORDER BY names, counted from 0
 */
public record BenchmarkQuery(String name, String sql, List<Integer> sortColumns) {
  private static final Pattern FINAL_LIMIT = Pattern.compile("LIMIT\\s+(\\d+)\\s*$");
  private static final Pattern INNERMOST_PARENTHESES = Pattern.compile("\\([^()]*\\)");
  private static final Pattern ORDER_BY = Pattern.compile("(?s)\\border\\s+by\\s(.*)");
  private static final Pattern PLAIN_KEY =
      Pattern.compile("(?:(\\d+)|(?:\\w+\\.)?(\\w+))(?:\\s+(?:asc|desc|nulls|first|last))*");

  public BenchmarkQuery {
    sortColumns = List.copyOf(sortColumns);
  }

  /** The query for the judge: it also gives the rows that tie with the last one under a LIMIT. */
  public String referenceSql() {
    return sortKeys().isEmpty()
        ? sql
        : FINAL_LIMIT.matcher(sql).replaceFirst("FETCH FIRST $1 ROWS WITH TIES");
  }

  /**
   * With sort columns taken from its ORDER BY, if it has none yet. They end before the first key
   * that is not plainly one of the answer's columns, so no right order is taken for a wrong one.
   */
  public BenchmarkQuery withSortColumnsAmong(List<String> columns) {
    List<Integer> found =
        sortKeys().stream()
            .map(key -> position(key, columns))
            .takeWhile(position -> position >= 0)
            .toList();
    return sortColumns.isEmpty() ? new BenchmarkQuery(name, sql, found) : this;
  }

  /** Accepts every right answer and no other, given the rows of {@link #referenceSql}. */
  public Comparison comparison() {
    Comparison ordered = Comparison.orderedBy(sortColumns);
    Matcher limit = FINAL_LIMIT.matcher(sql);
    return limit.find() ? ordered.limitedTo(Integer.parseInt(limit.group(1))) : ordered;
  }

  @Override
  public String toString() {
    return name;
  }

  private List<String> sortKeys() {
    String outermost = FINAL_LIMIT.matcher(sql).replaceFirst("").toLowerCase(Locale.ROOT);
    while (INNERMOST_PARENTHESES.matcher(outermost).find()) {
      outermost = INNERMOST_PARENTHESES.matcher(outermost).replaceAll("#");
    }
    Matcher order = ORDER_BY.matcher(outermost);
    return order.find() ? Splitter.on(',').trimResults().splitToList(order.group(1)) : List.of();
  }

  private static int position(String key, List<String> columns) {
    Matcher plain = PLAIN_KEY.matcher(key);
    if (!plain.matches()) {
      return -1;
    } else if (plain.group(1) != null) {
      return Integer.parseInt(plain.group(1)) - 1;
    }
    return Collections.frequency(columns, plain.group(2)) == 1
        ? columns.indexOf(plain.group(2))
        : -1;
  }
}
