package io.accio.workload.job;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Words to draw from, each with a weight. */
final class Choices {
  private final List<String> words = new ArrayList<>();
  private final double[] runningWeights;

  /** Reads {@code a*3 | b*1}. Without a weight the n-th word has 1/n, as in Zipf's law. */
  Choices(String list) {
    List<String> entries = Splitter.on('|').trimResults().splitToList(list);
    runningWeights = new double[entries.size()];
    double total = 0;
    for (String entry : entries) {
      List<String> parts = Splitter.on('*').splitToList(entry);
      total += parts.size() > 1 ? Double.parseDouble(parts.get(1)) : 1.0 / (words.size() + 1);
      runningWeights[words.size()] = total;
      words.add(parts.get(0));
    }
  }

  List<String> words() {
    return words;
  }

  /** A word's place, counted from 1. */
  int id(String word) {
    checkArgument(words.contains(word), "%s is not among %s", word, words);
    return words.indexOf(word) + 1;
  }

  /** The word at a fraction of the total weight. */
  String at(double fraction) {
    int found = Arrays.binarySearch(runningWeights, fraction * runningWeights[words.size() - 1]);
    return words.get(found < 0 ? -found - 1 : found);
  }
}
