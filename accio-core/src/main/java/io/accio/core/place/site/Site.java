package io.accio.core.place.site;

import io.accio.algebra.Recursion;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Window;
import io.accio.catalog.Table;
import io.accio.config.Operation;
import io.accio.cost.ColumnStatistics;
import io.accio.cost.Estimate;
import io.accio.cost.Estimates;
import io.accio.cost.TableStatistics;
import io.accio.partition.Partitioner;
import io.accio.partition.Split;
import io.accio.source.Source;
import io.accio.sql.SqlWriter;
import io.accio.sql.Unwritable;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** A source as the planner sees it: what it can compute, and what that is likely to cost. */
public record Site(
    Source source,
    SqlWriter writer,
    Partitioner partitioner,
    Estimates estimates,
    SplitCache splits) {
  // Costs are in nanoseconds.
  public static final double FETCH_OVERHEAD = 1e6;
  public static final double KEY_COST = 1500;
  private static final double KEY_BYTES = 10;

  public boolean allows(Operation operation) {
    return !source.config().disabledOperations().contains(operation);
  }

  public boolean allowsCondition(RexNode condition) {
    return allows(Operation.FILTER) && writer.allowsCondition(condition) && fits(condition);
  }

  public boolean allowsValue(RexNode value) {
    return value instanceof RexInputRef || (mayCompute(value) && writer.allowsValue(value));
  }

  /** To call a source's own routine is the only way to read its value, so it is never disabled. */
  private boolean mayCompute(RexNode value) {
    return value instanceof RexInputRef || allows(Operation.PROJECT) || Rex.callsSource(value);
  }

  /** Whether it can run this one operator on inputs that it has computed. */
  public boolean allowsOperator(RelNode operator) {
    return isEnabled(operator) && writer.obstacle(operator).isEmpty();
  }

  /** The SQL of a whole query, if it can run all of it. */
  public Optional<String> sql(RelNode query, Map<String, RelNode> shared) {
    boolean enabled =
        Stream.concat(Stream.of(query), shared.values().stream())
            .flatMap(each -> Rel.descendants(each).stream())
            .allMatch(this::isEnabled);
    try {
      return enabled ? Optional.of(writer.write(query, shared).sql()) : Optional.empty();
    } catch (Unwritable e) {
      return Optional.empty();
    }
  }

  /** The source's own opinion of a query. */
  public Optional<Estimate> explain(RelNode query, Map<String, RelNode> shared) {
    return sql(query, shared).flatMap(sql -> estimates.explain(source, sql));
  }

  /** Whether its rows lie in about the order of its primary key's first column. */
  boolean isStoredByKey(Table table) {
    ColumnStatistics key = estimates.statistics(table).columns().get(table.primaryKey().get(0));
    return table.form() == Table.Form.TABLE && key != null && key.clustered();
  }

  public Optional<Split> split(Table table, int parts) {
    TableStatistics known = estimates.statistics(table);
    double rows = (double) parts * source.config().partition().maxRowsPerPartition();
    TableStatistics sized = new TableStatistics(rows, known.pages(), known.columns());
    return splits.get(source, table, parts, false, () -> partitioner.split(source, table, sized));
  }

  public Optional<Split> splitByKey(Table table, int parts) {
    return splits.get(
        source, table, parts, true, () -> partitioner.splitByKey(source, table, parts));
  }

  public double cost(Operation operation, double rows) {
    return estimates.cost(source, operation, rows);
  }

  public double transferCost(double rows, double bytesPerRow) {
    return estimates.transferCost(source, rows, bytesPerRow);
  }

  /** The cost of sending it one more query and storing the result, or of waiting for that. */
  public double fetchOverhead() {
    return FETCH_OVERHEAD + estimates.roundTripCost(source);
  }

  /** The cost of reading one key back, sending it and looking it up. */
  public double keyCost() {
    return KEY_COST + estimates.networkCost(source, KEY_BYTES);
  }

  /** A long list of constants is better tested here than refused there. */
  private boolean fits(RexNode condition) {
    int room = source.syntax().maxStatementLength() / 4;
    return !Rex.contains(
        condition,
        part -> part instanceof RexCall call && call.getOperator().getName().length() > room);
  }

  boolean isEnabled(RelNode operator) {
    if (operator instanceof Sort sort) {
      return allows(Operation.LIMIT)
          && (sort.getCollation().getKeys().isEmpty() || allows(Operation.SORT));
    } else if (operator instanceof Project project) {
      return project.getProjects().stream().allMatch(this::mayCompute);
    } else if (operator instanceof Join join && join.getJoinType() == JoinRelType.FULL) {
      // PostgreSQL runs a full join only by hashing or merging.
      return allows(Operation.JOIN)
          && !join.analyzeCondition().leftKeys.isEmpty()
          && Rex.conjuncts(join.getCondition()).stream()
              .allMatch(condition -> condition.isA(SqlKind.EQUALS));
    } else if (operator instanceof Join || operator instanceof Correlate) {
      return allows(Operation.JOIN);
    } else if (operator instanceof Filter) {
      return allows(Operation.FILTER);
    } else if (operator instanceof Aggregate) {
      return allows(Operation.AGGREGATE);
    } else if (operator instanceof Window) {
      return allows(Operation.WINDOW);
    } else if (operator instanceof Union) {
      return allows(Operation.UNION);
    }
    // Databases differ on the types and the forms that a recursion may have.
    return !(operator instanceof Recursion);
  }
}
