package io.accio.engine.meaning.random;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.accio.engine.meaning.Verdict;
import java.util.Locale;
import java.util.stream.Collectors;

/** What a run has found so far. Safe to share between threads. */
final class Tally {
  final Multiset<Verdict> verdicts = ConcurrentHashMultiset.create();

  /** Counts only the queries whose rows were compared. */
  final Multiset<String> coverage = ConcurrentHashMultiset.create();

  private final Multiset<String> refusals = ConcurrentHashMultiset.create();

  void add(Trial trial) {
    verdicts.add(trial.verdict());
    if (trial.verdict() == Verdict.SAME_ROWS) {
      coverage.addAll(trial.covered());
    } else if (trial.verdict() == Verdict.REFUSED) {
      refusals.add(trial.cause());
    }
  }

  int faults() {
    return verdicts.count(Verdict.WRONG) + verdicts.count(Verdict.BROKEN);
  }

  boolean passes() {
    return faults() == 0 && verdicts.count(Verdict.REFUSED) * 100 < verdicts.size();
  }

  String summary() {
    return "Refusals by cause\n" + table(refusals) + "Verdicts\n" + table(verdicts);
  }

  String report() {
    return "Coverage\n" + table(coverage) + summary();
  }

  private static <T extends Comparable<T>> String table(Multiset<T> counts) {
    return counts.elementSet().stream()
        .sorted()
        .map(each -> String.format(Locale.ROOT, "%,9d  %s%n", counts.count(each), each))
        .collect(Collectors.joining());
  }
}
