package io.accio.store.replica;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.accio.catalog.Column;
import io.accio.catalog.Rights;
import io.accio.catalog.Table;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a replica is a copy of: a source's table, by its exact name.
 *
 * @param computed columns that the source adds to it. No log has their values, so they get a
 *     replica of their own, and the table's can still be followed.
 */
public record TableName(
    String source,
    String schema,
    String name,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Column> computed) {
  public TableName {
    computed = List.copyOf(Objects.requireNonNullElse(computed, List.of()));
  }

  public static TableName of(Table table) {
    return new TableName(table.source(), table.schema(), table.name(), table.computed());
  }

  /** Whether a user may read all that its copy holds. */
  public boolean isReadBy(Rights user) {
    return user.reads(source, schema, name)
        && computed.stream()
            .flatMap(column -> Stream.ofNullable(column.computation()))
            .flatMap(computation -> computation.routines().stream())
            .allMatch(user::calls);
  }

  /** The table alone. */
  public TableName declared() {
    return new TableName(source, schema, name, List.of());
  }

  @Override
  public String toString() {
    return source + "." + name;
  }
}
