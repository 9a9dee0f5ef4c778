package io.accio.cli;

import io.accio.core.PlanColumn;
import io.accio.engine.Rows;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Gives each value a line of its own, for rows too wide for a table. */
record ExpandedPrinter(Writer out) implements AnswerPrinter {
  @Override
  public void print(List<PlanColumn> columns, Rows rows) throws IOException {
    List<String> names = columns.stream().map(column -> TerminalText.line(column.name())).toList();
    int width = names.stream().mapToInt(TerminalText::width).max().orElse(0);
    List<String> labels =
        names.stream()
            .map(name -> name + " ".repeat(width - TerminalText.width(name)) + " | ")
            .toList();
    long count = 0;
    while (rows.next()) {
      count++;
      out.write("-[ row " + count + " ]-\n");
      for (int i = 0; i < labels.size(); i++) {
        out.append(labels.get(i)).append(TablePrinter.cell(rows, i)).append('\n');
      }
    }
    out.write(TablePrinter.footer(count));
  }
}
