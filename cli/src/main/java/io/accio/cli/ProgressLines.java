package io.accio.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.accio.engine.QueryStatistics;
import io.accio.engine.explain.Amounts;
import io.accio.executor.FetchStatistics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.Display;
import org.jline.utils.InfoCmp.Capability;

/**
 * Shows a line for each source while a statement has nothing else to show, and then wipes them.
 * Another thread draws, under this object's lock, so that none is drawn after the wipe.
 */
final class ProgressLines {
  private static final int MILLISECONDS_BETWEEN_DRAWINGS = 200;

  private final Terminal terminal;
  private final Supplier<List<QueryStatistics>> running;
  private final Display display;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final long start = System.nanoTime();
  private boolean drawn;

  ProgressLines(Terminal terminal, Supplier<List<QueryStatistics>> running) {
    this.terminal = terminal;
    this.running = running;
    this.display = new Display(terminal, false);
  }

  <T> T during(Supplier<T> work) {
    if (terminal.getStringCapability(Capability.cursor_up) != null) {
      Background.run(this::keepDrawing);
    }
    try {
      return work.get();
    } finally {
      wipe();
    }
  }

  private void keepDrawing() {
    try {
      while (!ended.await(MILLISECONDS_BETWEEN_DRAWINGS, MILLISECONDS)) {
        draw(lines());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private List<String> lines() {
    Map<String, List<FetchStatistics>> bySource =
        running.get().stream()
            .flatMap(query -> query.fetches().stream())
            .collect(
                groupingBy(fetch -> TerminalText.line(fetch.source()), TreeMap::new, toList()));
    int width = bySource.keySet().stream().mapToInt(TerminalText::width).max().orElse(0);
    List<String> lines = new ArrayList<>();
    lines.add(
        "Running for %s s. Ctrl-C cancels."
            .formatted(Duration.ofNanos(System.nanoTime() - start).toSeconds()));
    bySource.forEach(
        (source, fetches) ->
            lines.add(
                "  "
                    + source
                    + " ".repeat(width - TerminalText.width(source) + 2)
                    + state(fetches)));
    return lines;
  }

  private static String state(List<FetchStatistics> fetches) {
    long sent = fetches.stream().filter(fetch -> fetch.connections() > 0).count();
    if (sent == 0) {
      return "waiting";
    }
    return Amounts.count(fetches.stream().mapToLong(FetchStatistics::rows).sum(), "row")
        + ", "
        + Amounts.bytes(fetches.stream().mapToLong(FetchStatistics::bytes).sum())
        + (sent < fetches.size() ? " (" + sent + " of " + fetches.size() + " reads begun)" : "");
  }

  private synchronized void draw(List<String> lines) {
    int columns = terminal.getSize().getColumns();
    int rows = terminal.getSize().getRows();
    if (ended.getCount() == 0 || columns < 2 || rows < 2) {
      return;
    }
    drawn = true;
    display.resize(terminal.getSize());
    // A line that wrapped or scrolled away could not be wiped.
    display.update(
        lines.stream()
            .limit(rows - 1L)
            .map(line -> new AttributedString(line).columnSubSequence(0, columns - 1))
            .map(
                line ->
                    AttributedString.join(AttributedString.EMPTY, line, AttributedString.NEWLINE))
            .collect(toList()),
        0);
  }

  private synchronized void wipe() {
    ended.countDown();
    if (drawn) {
      display.update(new ArrayList<>(), 0);
    }
  }
}
