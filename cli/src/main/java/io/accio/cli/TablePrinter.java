package io.accio.cli;

import io.accio.core.PlanColumn;
import io.accio.engine.Rows;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Aligns an answer for reading, a page at a time. A column widens if a later page needs it to. */
record TablePrinter(Writer out, int pageRows) implements AnswerPrinter {
  private static final int PAGE_ROWS = 1000;
  private static final int PAGE_CHARACTERS = 1 << 22;

  /** A longer value is shown whole and sticks out, so that it does not pad every other row. */
  private static final int WIDEST_COLUMN = 120;

  TablePrinter(Writer out) {
    this(out, PAGE_ROWS);
  }

  static String cell(Rows rows, int column) {
    return TerminalText.line(Objects.requireNonNullElse(rows.text(column), "NULL"));
  }

  static String footer(long count) {
    return count == 1 ? "(1 row)\n" : "(" + count + " rows)\n";
  }

  @Override
  public void print(List<PlanColumn> columns, Rows rows) throws IOException {
    int[] widths = new int[columns.size()];
    List<String> header = columns.stream().map(column -> TerminalText.line(column.name())).toList();
    widen(widths, header);
    long count = 0;
    boolean more = true;
    while (more) {
      List<List<String>> page = new ArrayList<>();
      more = fill(page, rows, widths);
      if (count == 0) {
        printRow(header, columns, widths);
        printRule(widths);
      }
      for (List<String> row : page) {
        printRow(row, columns, widths);
      }
      count += page.size();
      out.flush();
    }
    out.write(footer(count));
  }

  /** Tells whether rows may be left. */
  private boolean fill(List<List<String>> page, Rows rows, int[] widths) {
    long characters = 0;
    while (page.size() < pageRows && characters < PAGE_CHARACTERS) {
      if (!rows.next()) {
        return false;
      }
      List<String> row = IntStream.range(0, widths.length).mapToObj(i -> cell(rows, i)).toList();
      characters += row.stream().mapToLong(String::length).sum();
      widen(widths, row);
      page.add(row);
    }
    return true;
  }

  private static void widen(int[] widths, List<String> row) {
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(WIDEST_COLUMN, TerminalText.width(row.get(i))));
    }
  }

  private void printRule(int[] widths) throws IOException {
    out.write(
        Arrays.stream(widths)
            .mapToObj(width -> "-".repeat(width + 2))
            .collect(Collectors.joining("+", "", "\n")));
  }

  private void printRow(List<String> row, List<PlanColumn> columns, int[] widths)
      throws IOException {
    for (int i = 0; i < widths.length; i++) {
      String cell = row.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - TerminalText.width(cell)));
      out.write(i == 0 ? " " : " | ");
      if (columns.get(i).type().kind().isNumber()) {
        out.append(padding).append(cell);
      } else {
        out.append(cell).append(i == widths.length - 1 ? "" : padding);
      }
    }
    out.write('\n');
  }
}
