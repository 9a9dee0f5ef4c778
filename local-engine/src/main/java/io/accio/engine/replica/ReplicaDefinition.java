package io.accio.engine.replica;

import io.accio.engine.store.Field;
import io.accio.transfer.feed.FollowedTable;
import java.util.List;

/**
 * What a replica holds, as the store keeps it.
 *
 * @param key the columns by which it is sorted; in a followed one they tell its rows apart
 * @param why what keeps a table from being followed, in sentences
 * @param readAt when its last snapshot was begun, in milliseconds since 1970
 * @param sound false once it has missed changes that the source's other replicas have
 */
record ReplicaDefinition(
    TableName table,
    List<Field> columns,
    List<String> key,
    Upkeep upkeep,
    String why,
    long readAt,
    boolean sound) {
  /** How a replica learns of changes. */
  enum Upkeep {
    FOLLOWED,
    /** Its source has no log to follow. */
    COMPARED,
    /** Its source has a log, but this table cannot be followed. */
    REFUSED,
    /** It was followed once, so its readers count on changes to come unasked. */
    DEMOTED
  }

  static ReplicaDefinition unloaded(TableName table) {
    return new ReplicaDefinition(table, List.of(), List.of(), Upkeep.COMPARED, "", 0, false);
  }

  static ReplicaDefinition followed(TableName table, FollowedTable form) {
    List<Field> columns =
        form.columns().stream().map(column -> new Field(column.name(), column.type())).toList();
    return new ReplicaDefinition(
        table, columns, form.key(), Upkeep.FOLLOWED, "", System.currentTimeMillis(), true);
  }

  FollowedTable form() {
    return new FollowedTable(
        table.schema(),
        table.name(),
        columns.stream().map(field -> new FollowedTable.Field(field.name(), field.type())).toList(),
        key);
  }

  boolean isFollowed() {
    return sound && upkeep == Upkeep.FOLLOWED;
  }

  boolean follows(FollowedTable form) {
    return isFollowed() && form().equals(form);
  }

  ReplicaDefinition unsound() {
    return new ReplicaDefinition(table, columns, key, upkeep, why, readAt, false);
  }
}
