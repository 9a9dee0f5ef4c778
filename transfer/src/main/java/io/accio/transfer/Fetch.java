package io.accio.transfer;

import io.accio.catalog.SourceRoutine;
import io.accio.catalog.Table;
import java.util.List;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * One result to read from a source, and the place where it goes.
 *
 * @param split whether {@code statements} may give several
 * @param dependsOn the names of earlier fetches that must have ended before this one starts
 * @param timeZone of the source's session; null for UTC
 * @param routines those of the source's own that it calls
 */
public record Fetch(
    String name,
    String source,
    List<Table> tables,
    List<ReadColumn> columns,
    boolean split,
    List<String> dependsOn,
    Statements statements,
    Destination destination,
    @Nullable String timeZone,
    List<SourceRoutine> routines) {

  /** Decides what to send, once the fetches that this one depends on have ended. */
  @FunctionalInterface
  public interface Statements {
    /**
     * Gives queries whose rows together are the result; none if it is known to be empty.
     *
     * @param shared whether several connections can read the source's snapshot
     */
    List<String> decide(boolean shared);
  }

  /** Takes the rows, from several threads at once. */
  public interface Destination {
    /** Takes over a batch, even if it throws. It may wait for room, until the query is stopped. */
    void accept(ArrowRecordBatch batch);

    /** Whether it may wait for a consumer, so that a {@link SlowConsumerGuard} watches it. */
    default boolean waitsForConsumer() {
      return false;
    }

    /**
     * Asks it to take the rest without waiting for a consumer; false if it has no room for that.
     */
    default boolean stopWaiting() {
      return true;
    }

    /** Called once, after the last batch, and only if every row has arrived. */
    void finish();
  }

  public Fetch {
    List<Table> read = List.copyOf(tables);
    tables = read;
    columns = columns.stream().map(column -> column.in(source, read)).toList();
    dependsOn = List.copyOf(dependsOn);
  }

  public Fetch(
      String name,
      String source,
      List<Table> tables,
      List<ReadColumn> columns,
      boolean split,
      List<String> dependsOn,
      Statements statements,
      Destination destination) {
    this(name, source, tables, columns, split, dependsOn, statements, destination, null, List.of());
  }

  public Fetch named(String other) {
    return new Fetch(
        other,
        source,
        tables,
        columns,
        split,
        dependsOn,
        statements,
        destination,
        timeZone,
        routines);
  }
}
