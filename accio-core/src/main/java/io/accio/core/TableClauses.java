package io.accio.core;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rex;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.bind.Binder;
import io.accio.core.bind.BoundQuery;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.simplify.ExpressionSafety;
import io.accio.parse.Expression;
import io.accio.parse.From;
import io.accio.parse.Keywords;
import io.accio.parse.Name;
import io.accio.parse.Query;
import io.accio.parse.Statement;
import io.accio.parse.Statement.Select;
import io.accio.setting.Settings;
import io.accio.source.Sources;
import io.accio.target.LocalTable;
import io.accio.target.LocalTables;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/** Binds the parts of a statement that is about one table. */
public final class TableClauses {
  private TableClauses() {}

  /**
   * An expression that is computed from one row of the table and nothing else.
   *
   * @param mayReadClock whether it may hold the present time, which becomes a constant
   */
  public static RexNode expression(
      Statement.Clause clause,
      Settings settings,
      LocalTable table,
      Sources sources,
      boolean mayReadClock) {
    Expression expression = clause.expression();
    if (looksBeyondItsRow(expression)) {
      throw refusal(clause, mayReadClock);
    }

    List<Name> name = table.name().stream().map(part -> new Name(part, true, 0)).toList();
    BoundQuery query =
        Binder.bind(
            new Select(
                clause.text(),
                Query.select(List.of(expression), List.of(new From.TableName(name)), null),
                0),
            new FederatedCatalog(sources.only(source -> false), LocalTables.of(List.of(table))),
            settings.reset(Settings.SEARCH_PATH.name(), Settings.DEFAULT),
            List.of());
    RelNode root = query.root();
    RelNode below = root instanceof Project project ? project.getInput() : root;
    if (!(below instanceof Leaf.Local)
        || ExpressionSafety.isVolatile(root)
        || (query.readsClock() && !mayReadClock)) {
      throw refusal(clause, mayReadClock);
    }
    return root instanceof Project project ? project.getProjects().get(0) : Rex.column(root, 0);
  }

  /** It is bound for no user, so it must not get as far as naming another table. */
  private static boolean looksBeyondItsRow(Expression expression) {
    return expression instanceof Expression.Subquery
        || (expression instanceof Expression.FunctionCall call
            && Keywords.USER_NAMES.contains(call.name()))
        || expression.children().stream().anyMatch(TableClauses::looksBeyondItsRow);
  }

  private static AccioException refusal(Statement.Clause clause, boolean mayReadClock) {
    return clause
        .text()
        .error(
            ErrorCode.UNSUPPORTED,
            clause.expression().at(),
            "This must be computed from one row alone, with no sub-query, aggregate, window"
                + (mayReadClock ? " or random()." : ", random() or current time."));
  }
}
