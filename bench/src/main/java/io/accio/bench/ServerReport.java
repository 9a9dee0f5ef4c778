package io.accio.bench;

import io.accio.bench.DriverReport.Pair;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * All that one run of the server benchmark measured.
 *
 * @param lookup through the embedded driver, and through the server
 * @param transfers like the rest, from PostgreSQL and from Accio's server
 */
record ServerReport(
    Machine machine, Pair lookup, Map<String, Pair> transfers, Map<String, Pair> descriptions) {
  String table() {
    MarkdownTable lookups = new MarkdownTable(List.of("", "Embedded driver", "Server", "Added"));
    lookups.add(
        List.of(
            "Prepared lookup",
            fine(lookup.baseSeconds()),
            fine(lookup.seconds()),
            fine(lookup.seconds() - lookup.baseSeconds())));
    MarkdownTable rest = new MarkdownTable(List.of("", "PostgreSQL", "Accio", "Ratio"));
    for (Map<String, Pair> pairs : List.of(transfers, descriptions)) {
      pairs.forEach(
          (label, pair) ->
              rest.add(
                  List.of(
                      label,
                      Figures.seconds(pair.baseSeconds()),
                      Figures.seconds(pair.seconds()),
                      Figures.ratio(pair.seconds() / pair.baseSeconds()))));
    }
    return "%s\n\n%s\n%s".formatted(machine, lookups, rest);
  }

  private static String fine(double seconds) {
    return String.format(Locale.ROOT, "%.3f ms", seconds * 1e3);
  }
}
