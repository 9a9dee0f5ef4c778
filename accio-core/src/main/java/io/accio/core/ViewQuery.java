package io.accio.core;

import io.accio.algebra.Leaf;
import io.accio.algebra.Operator;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.bind.Binder;
import io.accio.core.bind.BoundQuery;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.place.ComputedColumns;
import io.accio.core.simplify.ColumnPruner;
import io.accio.core.simplify.Decorrelator;
import io.accio.core.simplify.FilterPusher;
import io.accio.core.simplify.GrandTotals;
import io.accio.core.simplify.SourceOnlyWork;
import io.accio.parse.Statement.Select;
import io.accio.setting.Settings;
import io.accio.source.Sources;
import io.accio.target.LocalTables;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** The query of a materialized view: simplified as any other, but with nothing pushed down. */
public final class ViewQuery {
  private ViewQuery() {}

  /** Refuses a query whose answer could change while its tables and the time do not. */
  public static BoundQuery of(
      Select select, Settings settings, Sources sources, LocalTables local) {
    if (select.parameterCount() > 0) {
      throw refusal("parameters. Write their values into its query");
    }
    BoundQuery query = Binder.bindTimeless(select, new FederatedCatalog(sources, local), settings);
    if (query.columnNames().isEmpty()) {
      throw refusal("a query with no columns");
    }

    query.operators().forEach(ViewQuery::requireSteady);
    BoundQuery simplified =
        query
            .map(GrandTotals::separate)
            .map(ColumnPruner::prune)
            .map(Decorrelator::decorrelate)
            .map(FilterPusher::push)
            .map(ColumnPruner::prune);
    BoundQuery computed =
        ComputedColumns.extract(simplified, sources, settings.get(Settings.TIME_ZONE));
    SourceOnlyWork.in(computed.operators())
        .ifPresent(
            work -> {
              throw refusal(
                  work
                      + " here: only its source knows that, and computes just calls on one row of one table."
                      + " Use a view in the source, or a cast to text");
            });
    return computed;
  }

  private static void requireSteady(RelNode operator) {
    if (operator instanceof Leaf.Scan scan && scan.table().form() == Table.Form.NATIVE_QUERY) {
      throw volatileCall("native_query()");
    }
    Rel.expressions(operator).forEach(ViewQuery::requireSteady);
    if (operator instanceof Leaf.Rows constants) {
      constants.rows().forEach(row -> row.forEach(ViewQuery::requireSteady));
    }
  }

  private static void requireSteady(RexNode expression) {
    Operator.of(expression, Operator.Routine.class)
        .filter(routine -> !routine.isDeterministic())
        .ifPresent(
            routine -> {
              throw volatileCall(routine.signature().name() + "()");
            });
    Rex.operands(expression).forEach(ViewQuery::requireSteady);
  }

  private static AccioException volatileCall(String what) {
    return refusal(
        what
            + ", which is volatile: it can change while no table does."
            + " Use it in the query that reads the view");
  }

  private static AccioException refusal(String what) {
    return new AccioException(
        ErrorCode.UNSUPPORTED, "A materialized view cannot use " + what + ".");
  }
}
