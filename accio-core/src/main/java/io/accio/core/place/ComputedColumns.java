package io.accio.core.place;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Clock;
import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.catalog.Column;
import io.accio.catalog.Computation;
import io.accio.catalog.SourceRoutine;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.bind.BoundQuery;
import io.accio.core.place.site.Site;
import io.accio.core.simplify.ColumnPruner;
import io.accio.dialect.Templates;
import io.accio.source.Sources;
import io.accio.sql.SqlWriter;
import io.accio.types.Zone;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/**
 * Turns the calls of a source's routines in a materialized view into columns of its tables. The
 * source computes those whenever it is read, and the view is then maintained as any other.
 */
public final class ComputedColumns implements SourceCallPusher.Destination {
  private final Sources sources;
  private final Zone zone;

  private ComputedColumns(Sources sources, Zone zone) {
    this.sources = sources;
    this.zone = zone;
  }

  /** A call that needs more than one row of one table stays where it is. */
  public static BoundQuery extract(BoundQuery query, Sources sources, Zone zone) {
    if (Rel.sourceRoutines(query.operators()).isEmpty()) {
      return query;
    }
    BoundQuery pushed = SourceCallPusher.push(query, new ComputedColumns(sources, zone));
    List<Table> tables = pushed.tables();
    return pushed.map(relation -> overOneCopy(relation, tables)).map(ColumnPruner::prune);
  }

  /**
   * Gives every scan of a table all the columns that are computed from it. Otherwise each would
   * read a copy of its own, and the view could see one table in two states.
   */
  private static RelNode overOneCopy(RelNode relation, List<Table> tables) {
    if (!(relation instanceof Leaf.Scan scan)) {
      return Rel.mapInputs(relation, input -> overOneCopy(input, tables));
    }
    Table own = scan.table();
    Table shared =
        own.withComputed(
            tables.stream()
                .filter(table -> table.declared().equals(own.declared()))
                .flatMap(table -> table.computed().stream())
                .distinct()
                .toList());
    return Rel.pick(
        new Leaf.Scan(scan.getCluster(), shared),
        own.columns().stream().map(shared.columns()::indexOf).toList());
  }

  @Override
  public Optional<Site> running(RelNode relation) {
    return Optional.empty();
  }

  @Override
  public Optional<SqlWriter> writer(RelNode relation) {
    if (relation instanceof Project || relation instanceof Filter) {
      return writer(relation.getInput(0));
    }
    return relation instanceof Leaf.Scan scan
        ? Optional.of(writer(scan.table()))
        : Optional.empty();
  }

  @Override
  public Optional<RelNode> widen(Leaf.Scan scan, RexNode value) {
    Table table = scan.table();
    if (Clock.isIn(value) || !writer(table).allowsValue(value)) {
      return Optional.empty();
    }
    Column column = column(scan, value);
    int known = table.columns().indexOf(column);
    if (known >= 0) {
      return Optional.of(Rel.append(scan, List.of(Rex.column(scan, known))));
    }
    List<Column> computed = new ArrayList<>(table.computed());
    computed.add(column);
    return Optional.of(new Leaf.Scan(scan.getCluster(), table.withComputed(computed)));
  }

  private Column column(Leaf.Scan scan, RexNode value) {
    List<Column> columns = scan.table().columns();
    List<SourceRoutine> routines =
        new ArrayList<>(Rel.sourceRoutines(List.of(Rel.project(scan, List.of(value)))));
    routines.forEach(this::checkZone);
    List<Column> inputs = new ArrayList<>();
    for (int used : Rex.columnsUsed(value)) {
      Computation earlier = columns.get(used).computation();
      inputs.addAll(earlier == null ? List.of(columns.get(used)) : earlier.inputs());
      routines.addAll(earlier == null ? List.of() : earlier.routines());
    }
    String sql = writer(scan.table()).write(value, columns);
    // Errors show the name, which must also differ between two calls of one routine.
    String name = routines.get(0) + " #" + Hashing.farmHashFingerprint64().hashString(sql, UTF_8);
    return Column.computed(
        name,
        CalciteTypes.of(value),
        Templates.escape("(" + sql + ")"),
        columns.get(0).name(),
        new Computation(inputs, routines));
  }

  private void checkZone(SourceRoutine routine) {
    if (routine.zoned() && !zone.isUtc()) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "A materialized view in the time zone %s cannot use the %s, which may depend on the time zone and is computed in UTC."
                  .formatted(zone, routine))
          .withHint("SET TIME ZONE 'UTC' first.");
    }
  }

  private SqlWriter writer(Table table) {
    return new SqlWriter(sources.get(table.source()).syntax(), table.source());
  }
}
