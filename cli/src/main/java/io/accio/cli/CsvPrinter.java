package io.accio.cli;

import io.accio.core.PlanColumn;
import io.accio.engine.Rows;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV as PostgreSQL's COPY reads it: NULL is an empty field, and the empty string is {@code
 * ""}. No quoting stops a spreadsheet from running a formula; only changing the text does, so that
 * is the user's choice, and they are told when it matters.
 */
final class CsvPrinter implements AnswerPrinter {
  private static final String FORMULA_STARTS = "=+-@";
  private static final String END_OF_COPY = "\\.";

  private final Writer out;
  private final boolean forSpreadsheet;
  private final Consumer<String> warnings;
  private boolean warned;

  CsvPrinter(Writer out, boolean forSpreadsheet, Consumer<String> warnings) {
    this.out = out;
    this.forSpreadsheet = forSpreadsheet;
    this.warnings = warnings;
  }

  @Override
  public void print(List<PlanColumn> columns, Rows rows) throws IOException {
    if (forSpreadsheet) {
      // Without a byte order mark, Excel takes the file for a legacy encoding.
      out.write('\uFEFF');
    }
    for (int i = 0; i < columns.size(); i++) {
      printField(i, guarded(columns.get(i).name(), columns.get(i)));
    }
    out.write('\n');
    while (rows.next()) {
      for (int i = 0; i < columns.size(); i++) {
        PlanColumn column = columns.get(i);
        String text = rows.text(i);
        printField(
            i, text == null || column.type().kind().isNumber() ? text : guarded(text, column));
      }
      out.write('\n');
    }
  }

  private String guarded(String text, PlanColumn column) {
    String start = text.stripLeading();
    if (start.isEmpty() || FORMULA_STARTS.indexOf(start.charAt(0)) < 0) {
      return text;
    }
    if (forSpreadsheet) {
      return "'" + text;
    }
    if (!warned) {
      warned = true;
      warnings.accept(
          "Warning: column "
              + column.name()
              + " has text that a spreadsheet would run as a formula. To open this in one, add"
              + " --spreadsheet.");
    }
    return text;
  }

  private void printField(int index, @Nullable String text) throws IOException {
    if (index > 0) {
      out.write(',');
    }
    if (text != null) {
      out.write(needsQuotes(text) ? '"' + text.replace("\"", "\"\"") + '"' : text);
    }
  }

  /** Spreadsheets in many locales also split at semicolons and tabs. */
  private static boolean needsQuotes(String text) {
    return text.isEmpty()
        || text.equals(END_OF_COPY)
        || text.strip().length() < text.length()
        || StringUtils.containsAny(text, ",\"\n\r;\t");
  }
}
