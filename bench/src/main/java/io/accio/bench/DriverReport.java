package io.accio.bench;

import java.util.List;
import java.util.Locale;

/** All that one run of the driver benchmark measured. */
record DriverReport(Machine machine, int runs, int firstRuns, int tables, List<Source> sources) {
  record Source(String product, Pair lookup, Pair join, Pair firstQuery) {}

  /** The medians of two things that were timed side by side. */
  record Pair(double baseSeconds, double seconds) {}

  String table() {
    MarkdownTable points =
        new MarkdownTable(List.of("Prepared query", "Own driver", "Accio", "Added"));
    MarkdownTable firsts =
        new MarkdownTable(
            List.of(
                "First query",
                DriverSources.FEW_TABLES + " tables",
                String.format(Locale.ROOT, "%,d tables", tables),
                "Ratio"));
    for (Source source : sources) {
      points.add(added("Point lookup, " + source.product, source.lookup));
      points.add(added("Point join, two of " + source.product, source.join));
      Pair first = source.firstQuery;
      firsts.add(row(source.product, first, Figures.ratio(first.seconds / first.baseSeconds)));
    }
    return String.format(
        Locale.ROOT,
        "%s; medians of %,d point queries, each with a new key, and of %,d first queries\n\n%s\n%s",
        machine,
        runs,
        firstRuns,
        points,
        firsts);
  }

  private static List<String> added(String label, Pair pair) {
    return row(label, pair, Figures.milliseconds(pair.seconds - pair.baseSeconds));
  }

  private static List<String> row(String label, Pair pair, String verdict) {
    return List.of(
        label, Figures.milliseconds(pair.baseSeconds), Figures.milliseconds(pair.seconds), verdict);
  }
}
