package io.accio.engine.meaning.random;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A query whose text marks the parts that something simpler could replace, as ⟦tag¦simpler¦part⟧.
 */
record Draft(String marked) {
  private static final Pattern MARKS = Pattern.compile("⟦[^¦]*¦[^¦]*¦|⟧");

  static String optional(String part) {
    return part.isEmpty() ? "" : "⟦¦¦" + part + "⟧";
  }

  /** A part that a plainer one, or any part inside it with the same tag, could replace. */
  static String replaceable(Object tag, String simpler, String part) {
    return "⟦" + tag + "¦" + new Draft(simpler).sql() + "¦" + part + "⟧";
  }

  String sql() {
    return MARKS.matcher(marked).replaceAll("");
  }

  /** A draft that still fails, and no single simplification of which does. */
  Draft shrunk(Predicate<String> fails) {
    return simplifications().stream()
        .filter(simpler -> simpler.sql().length() < sql().length() && fails.test(simpler.sql()))
        .findFirst()
        .map(simpler -> simpler.shrunk(fails))
        .orElse(this);
  }

  /** A part is replaced wherever it stands, as a group's key must be. */
  private List<Draft> simplifications() {
    List<Draft> simpler = new ArrayList<>();
    for (String part : parts(marked)) {
      String[] fields = part.split("¦", 3);
      simpler.add(new Draft(marked.replace(part, fields[1])));
      parts(fields[2].substring(0, fields[2].length() - 1)).stream()
          .filter(inner -> fields[0].length() > 1 && inner.startsWith(fields[0] + "¦"))
          .forEach(inner -> simpler.add(new Draft(marked.replace(part, inner))));
    }
    return simpler.stream()
        .distinct()
        .sorted(Comparator.comparingInt(draft -> draft.marked.length()))
        .toList();
  }

  private static List<String> parts(String text) {
    List<String> parts = new ArrayList<>();
    Deque<Integer> starts = new ArrayDeque<>();
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == '⟦') {
        starts.push(i);
      } else if (text.charAt(i) == '⟧') {
        parts.add(text.substring(starts.pop(), i + 1));
      }
    }
    return parts;
  }
}
