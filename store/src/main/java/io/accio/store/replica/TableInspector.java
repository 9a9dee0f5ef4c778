package io.accio.store.replica;

import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.Source;
import io.accio.store.NamedColumn;
import io.accio.store.replica.ReplicaDefinition.Upkeep;
import io.accio.store.replica.SnapshotComparison.Reading;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.ChangeLog;
import io.accio.transfer.feed.FollowedTable;
import io.accio.transfer.feed.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Inspects sources' tables, and decides which to follow through the log and which to compare. */
final class TableInspector {
  private static final String NO_LOG =
      "Only a PostgreSQL, MariaDB or MySQL source with \"changes\": \"log\" is followed.";

  private final Source source;
  private final @Nullable ChangeLog log;
  private final RequiredColumns required;
  private final Cancellation stop;
  private final Set<Replica> seen = new HashSet<>();
  private final Map<Replica, FollowedTable> forms = new HashMap<>();
  private final List<Reading> readings = new ArrayList<>();
  private final Map<Replica, AccioException> failures = new HashMap<>();
  private final Map<Replica, List<String>> columnsRead = new HashMap<>();
  private @Nullable AccioException outage;

  TableInspector(
      Source source, @Nullable ChangeLog log, RequiredColumns required, Cancellation stop) {
    this.source = source;
    this.log = log;
    this.required = required;
    this.stop = stop;
  }

  static AccioException notConfigured(String source) {
    return new AccioException(
            ErrorCode.CONFIGURATION, "The source " + source + " is no longer configured.")
        .withHint("Add it again, or drop its views and replicas.");
  }

  void examine(List<Replica> replicas) {
    for (Replica replica : replicas) {
      try {
        if (seen.add(replica)) {
          stop.interruptibly(() -> examine(replica));
        }
      } catch (AccioException e) {
        stop.check();
        failures.put(replica, e);
      }
    }
  }

  void exclude(Reading reading, AccioException why) {
    readings.remove(reading);
    failures.put(reading.replica(), why);
  }

  /** Leaves these as they are, if they would have to be read. */
  void pass(Predicate<Replica> leftAlone) {
    for (Reading reading : List.copyOf(readings)) {
      if (leftAlone.test(reading.replica())) {
        readings.remove(reading);
        reading.replica().setProblem(null);
      }
    }
  }

  Map<Replica, FollowedTable> forms() {
    return forms;
  }

  List<Reading> readings() {
    return readings;
  }

  Map<Replica, AccioException> failures() {
    return failures;
  }

  /** With those that only a log or a count needs; empty if its table could not be examined. */
  List<String> columnsRead(Replica replica) {
    return columnsRead.getOrDefault(replica, List.of());
  }

  private Verdict examine(Replica replica) {
    Table table = describe(replica.name());
    replica.setOrigin(DescribedTable.of(source, table.declared()));
    List<Column> columns = columns(replica.name(), table.withParts());
    Verdict verdict = verdict(replica.name(), table, columns);
    if (verdict instanceof Verdict.Followable followable) {
      forms.put(replica, followable.table());
      columnsRead.put(
          replica, followable.table().columns().stream().map(FollowedTable.Field::name).toList());
    } else if (verdict instanceof Verdict.Refused refused) {
      List<NamedColumn> fields = NamedColumn.of(columns);
      List<String> key =
          table.primaryKey().stream().takeWhile(NamedColumn.names(fields)::contains).toList();
      ReplicaDefinition next =
          new ReplicaDefinition(
              replica.name(),
              fields,
              key,
              upkeep(replica),
              refused.reason(),
              System.currentTimeMillis());
      readings.add(new Reading(replica, table, next));
      columnsRead.put(replica, NamedColumn.names(fields));
    }
    return verdict;
  }

  private Verdict verdict(TableName name, Table table, List<Column> columns) {
    if (log == null) {
      return new Verdict.Refused(NO_LOG);
    } else if (!name.computed().isEmpty()) {
      return new Verdict.Refused(
          "A view calls the source's own functions on it, whose results are in no log.");
    }
    Verdict verdict = log.examine(source, table, columns.stream().map(Column::name).toList());
    if (verdict instanceof Verdict.Followable followable) {
      for (FollowedTable.Field column : followable.table().columns()) {
        if (required.isSetAside(name, column.name())) {
          return new Verdict.Refused(
              "Its key %s holds a value that cannot be read.".formatted(column.name()));
        }
      }
    }
    return verdict;
  }

  private Table describe(TableName name) {
    // Each further table would wait out the same timeout.
    if (outage != null) {
      throw outage;
    }
    try {
      return Replicas.describe(source, name);
    } catch (AccioException e) {
      outage = e.code() == ErrorCode.SOURCE_FAILED ? e : null;
      throw e;
    }
  }

  /** Those that are wanted and exist: a view that reads one which has gone fails alone. */
  private List<Column> columns(TableName name, Table table) {
    Set<String> names = required.columns(name);
    List<Column> columns =
        table.columns().stream().filter(column -> names.contains(column.name())).toList();
    if (!columns.isEmpty()) {
      return columns;
    }
    // Only the number of rows matters, but a table needs a column.
    return table.columns().stream()
        .sorted(
            Comparator.comparing((Column column) -> required.isSetAside(name, column.name()))
                .thenComparing(column -> !table.primaryKey().contains(column.name())))
        .limit(1)
        .toList();
  }

  private Upkeep upkeep(Replica replica) {
    if (log == null) {
      return Upkeep.COMPARED;
    }
    Upkeep previous = replica.committed().upkeep();
    return previous == Upkeep.FOLLOWED || previous == Upkeep.DEMOTED
        ? Upkeep.DEMOTED
        : Upkeep.REFUSED;
  }
}
