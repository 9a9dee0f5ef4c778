package io.accio.bench;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;

/** A table that reads well in a terminal too: labels in its first column, figures in the rest. */
final class MarkdownTable {
  private final List<List<String>> rows = new ArrayList<>();

  MarkdownTable(List<String> headings) {
    rows.add(headings);
  }

  void add(List<String> row) {
    rows.add(row);
  }

  @Override
  public String toString() {
    List<String> rule = new ArrayList<>();
    for (int column = 0; column < rows.get(0).size(); column++) {
      rule.add("-".repeat(width(column) - 1) + (column == 0 ? "-" : ":"));
    }
    StringBuilder text = new StringBuilder(line(rows.get(0))).append(line(rule));
    rows.subList(1, rows.size()).forEach(row -> text.append(line(row)));
    return text.toString();
  }

  private String line(List<String> cells) {
    StringBuilder line =
        new StringBuilder("| ").append(Strings.padEnd(cells.get(0), width(0), ' '));
    for (int column = 1; column < cells.size(); column++) {
      line.append(" | ").append(Strings.padStart(cells.get(column), width(column), ' '));
    }
    return line.append(" |\n").toString();
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).reduce(3, Math::max);
  }
}
