package io.accio.engine;

import io.accio.catalog.Column;
import io.accio.engine.store.Field;
import io.accio.engine.store.NamedRelation;
import io.accio.engine.table.OwnTable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A materialized view or a local table.
 *
 * @param primaryKey column names; empty when there is none
 */
public record RelationInfo(
    String name, boolean isView, List<Column> columns, List<String> primaryKey) {
  static RelationInfo of(NamedRelation relation) {
    List<Field> fields = relation.columns();
    OwnTable table = relation instanceof OwnTable own ? own : null;
    List<Column> columns =
        IntStream.range(0, fields.size())
            .mapToObj(
                i ->
                    Column.plain(
                        fields.get(i).name(),
                        fields.get(i).type(),
                        table == null || table.isNullable(i)))
            .toList();
    return new RelationInfo(
        relation.name(), table == null, columns, table == null ? List.of() : table.primaryKey());
  }
}
