package io.accio.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All that one run of a suite measured. */
record Report(
    String workload, Machine machine, Network network, Suite.Passes passes, List<Series> results) {
  Map<String, List<Series>> byLayout() {
    return results.stream().collect(groupingBy(Series::layout, LinkedHashMap::new, toList()));
  }

  String conditions() {
    String timing =
        passes.runs() == 0
            ? "one cold run through the proxy, to check answers only"
            : "median of " + passes.runs() + " after " + (passes.warmUps() + 1) + " untimed";
    return workload + "; " + machine + "; " + network + "; " + timing;
  }
}
