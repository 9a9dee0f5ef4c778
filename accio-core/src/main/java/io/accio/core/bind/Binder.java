package io.accio.core.bind;

import static java.util.Objects.requireNonNull;

import io.accio.algebra.Clock;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.TextPosition;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.parse.QueryText;
import io.accio.parse.Statement.Select;
import io.accio.setting.Settings;
import io.accio.target.LocalView;
import io.accio.target.TableReference;
import io.accio.types.SqlType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Binds one statement, and holds what all its parts share. */
public final class Binder {
  final QueryText text;
  final RelOptCluster cluster;
  final SharedQueries shared;
  final TableResolver tables;
  final Parameters parameters;
  final Settings settings;
  final SourceCallBinder sourceCalls;
  final ExpressionTyping typing;
  final RowValues rows;
  final Comparisons comparisons;
  final OuterAggregates aggregates = new OuterAggregates(this);
  final PaddedRows padded;
  private final boolean timeless;

  /** For a view's query, the binder of the query that reads the view. */
  private final @Nullable Binder outer;

  private @Nullable RexNode now;
  private boolean marksCasts;
  private boolean hasBarriers;

  private Binder(
      Select select,
      TableResolver tables,
      Settings settings,
      Parameters parameters,
      boolean timeless) {
    this(select, tables, settings, parameters, timeless, null);
  }

  private Binder(
      Select select,
      TableResolver tables,
      Settings settings,
      Parameters parameters,
      boolean timeless,
      @Nullable Binder outer) {
    this.timeless = timeless;
    this.outer = outer;
    this.settings = settings;
    this.text = select.text();
    this.tables = tables;
    this.cluster = outer == null ? Rel.newCluster() : outer.cluster;
    this.shared = outer == null ? new SharedQueries(tables.unprefixedNames()) : outer.shared;
    this.padded = outer == null ? new PaddedRows() : outer.padded;
    this.parameters = parameters;
    this.sourceCalls = new SourceCallBinder(tables, shared, isInAnotherZone());
    this.typing = new ExpressionTyping(parameters, sourceCalls, tables::lookup, settings);
    this.rows = new RowValues(typing);
    this.comparisons = new Comparisons(typing, rows);
  }

  /** Binds a statement with the values of its parameters and settings as constants. */
  public static BoundQuery bind(
      Select select, FederatedCatalog catalog, Settings settings, List<@Nullable Object> values) {
    return bind(select, catalog, settings, values, false);
  }

  /** Binds a query, never to be run, in which {@link Modifiers#ofCast} finds the casts. */
  public static BoundQuery bindMarkingCasts(
      Select select, FederatedCatalog catalog, Settings settings, List<@Nullable Object> values) {
    Binder binder =
        new Binder(
            select, resolver(select, catalog, settings), settings, new Parameters(values), false);
    binder.marksCasts = true;
    return binder.bind(select);
  }

  /** Binds a query that has no parameters, with {@link Clock#NOW} for the present time. */
  public static BoundQuery bindTimeless(
      Select select, FederatedCatalog catalog, Settings settings) {
    return bind(select, catalog, settings, List.of(), true);
  }

  private static BoundQuery bind(
      Select select,
      FederatedCatalog catalog,
      Settings settings,
      List<@Nullable Object> values,
      boolean timeless) {
    if (values.size() != select.parameterCount()) {
      throw new AccioException(
          ErrorCode.INVALID_VALUE,
          "The query needs a value for each parameter: it has "
              + select.parameterCount()
              + ", and was given "
              + values.size()
              + ".");
    }
    return bind(select, resolver(select, catalog, settings), settings, values, timeless);
  }

  /**
   * What each table's name in a query means, with the columns that the table has at this moment.
   */
  public static List<TableReference> references(
      Select select, FederatedCatalog catalog, Settings settings) {
    List<@Nullable Object> values =
        Collections.<@Nullable Object>nCopies(select.parameterCount(), null);
    TableResolver tables = resolver(select, catalog, settings);
    bind(select, tables, settings, values, false);
    tables.forgetAll();
    bind(select, tables, settings, values, false);
    return tables.references();
  }

  private static TableResolver resolver(
      Select select, FederatedCatalog catalog, Settings settings) {
    return new TableResolver(catalog.forNamesIn(select.text()).under(settings));
  }

  private static BoundQuery bind(
      Select select,
      TableResolver tables,
      Settings settings,
      List<@Nullable Object> values,
      boolean timeless) {
    try {
      return new Binder(select, tables, settings, new Parameters(values), timeless).bind(select);
    } catch (AccioException e) {
      if (e.code() != ErrorCode.UNKNOWN_COLUMN
          && e.code() != ErrorCode.TYPE_MISMATCH
          && e.code() != ErrorCode.CANNOT_CAST
          && e.code() != ErrorCode.UNKNOWN_FUNCTION) {
        throw e;
      }
      // The query may be right about a table that has changed since we cached it.
      tables.forgetAll();
      try {
        return new Binder(select, tables, settings, new Parameters(values), timeless).bind(select);
      } catch (AccioException again) {
        throw again.code() == ErrorCode.SOURCE_FAILED ? e : again;
      }
    }
  }

  private BoundQuery bind(Select select) {
    BoundRelation result =
        padded.bind(() -> new QueryBinder(this).query(select.query(), Environment.EMPTY));
    RelNode sorted = select.maxRows() == 0 ? result.sorted() : result.first(select.maxRows());
    BoundQuery query =
        shared.finish(
            Rel.prefix(sorted, result.names().size()),
            result.names(),
            parameters.types(),
            now != null);
    StoredInstants.check(query, settings.get(Settings.TIME_ZONE), timeless);
    BoundQuery lenient = LenientCasts.apply(query);
    return hasBarriers ? SecurityBarriers.relax(lenient) : lenient;
  }

  /** A view's query, as a part of this statement. Its errors point at the view's name. */
  BoundRelation view(LocalView view, int at) {
    try {
      Select select = Select.parse(view.sql());
      Binder inner =
          new Binder(
              select,
              new TableResolver(tables, view, select.text()),
              Settings.recalled(view.settings()),
              parameters,
              timeless,
              this);
      BoundRelation rows = new QueryBinder(inner).query(select.query(), Environment.EMPTY);
      if (rows.names().size() != view.columns().size()) {
        throw new AccioException(
            ErrorCode.UNKNOWN_COLUMN, "A table has lost one of the view's columns.");
      }
      return new BoundRelation(
          inner.tables.readsHidden() ? withBarrier(rows.rel()) : rows.rel(),
          view.columns(),
          rows.order(),
          Map.of());
    } catch (AccioException e) {
      AccioException told = tables.failureIn(view, e);
      throw e.position().isEmpty() && e.code() != ErrorCode.UNKNOWN_COLUMN
          ? told
          : told.restated(told.code(), "In the view " + view.name() + ": " + told.problem())
              .withPosition(TextPosition.of(text.sql(), at));
    }
  }

  private RelNode withBarrier(RelNode view) {
    if (outer != null) {
      return outer.withBarrier(view);
    }
    hasBarriers = true;
    return SecurityBarriers.around(view);
  }

  /** Whether this is a view's query, whose time zone is not that of the statement. */
  private boolean isInAnotherZone() {
    Binder statement = this;
    while (statement.outer != null) {
      statement = statement.outer;
    }
    return !settings
        .get(Settings.TIME_ZONE)
        .rules()
        .equals(statement.settings.get(Settings.TIME_ZONE).rules());
  }

  boolean marksCasts() {
    return outer == null ? marksCasts : outer.marksCasts();
  }

  /** Binds a value that must fold to a constant, which a mark would prevent. */
  RexNode unmarked(Supplier<RexNode> binding) {
    if (outer != null) {
      return outer.unmarked(binding);
    }
    boolean before = marksCasts;
    marksCasts = false;
    RexNode value = binding.get();
    marksCasts = before;
    return value;
  }

  /** The transaction's time if it has one, and otherwise the statement's. */
  RexNode now() {
    return outer != null
        ? outer.now()
        : tables
            .transactionStart()
            .filter(start -> !timeless)
            .map(Clock::at)
            .orElseGet(this::statementTime);
  }

  /** The statement's one reading of the clock. */
  RexNode statementTime() {
    if (outer != null) {
      return outer.statementTime();
    }
    if (now == null) {
      now = timeless ? Clock.NOW : Clock.at(Instant.now().truncatedTo(ChronoUnit.MICROS));
    }
    return now;
  }

  /** The statement's user, also inside a view. */
  RexNode user() {
    if (outer != null) {
      return outer.user();
    } else if (timeless) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "A materialized view cannot use the user's name, as it has the same rows for all.")
          .withHint("Use it in a plain view that reads this one.");
    }
    return Rex.constant(SqlType.NAME, tables.rights().user());
  }

  /** The value of {@code current_setting(name [, missing_ok])}. */
  RexNode setting(List<RexNode> arguments) {
    if (!settings.ofSession()) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED,
          "current_setting can be used only in a query that a session runs.");
    } else if (arguments.isEmpty() || arguments.size() > 2) {
      throw new AccioException(
          ErrorCode.UNKNOWN_FUNCTION, "current_setting takes a name, and perhaps true or false.");
    } else if (!arguments.stream().allMatch(Rex::isConstant)) {
      return typing.catalog.setting(
          arguments.get(0), arguments.size() == 1 ? Rex.FALSE : arguments.get(1));
    }
    String name = Rex.text(typing.convert(arguments.get(0), SqlType.TEXT));
    String missingOk =
        arguments.size() == 1 ? "f" : Rex.text(typing.convert(arguments.get(1), SqlType.BOOLEAN));
    boolean isNull =
        name == null || missingOk == null || (missingOk.equals("t") && !settings.has(name));
    return Rex.constant(SqlType.TEXT, isNull ? null : settings.show(requireNonNull(name)));
  }

  AccioException error(ErrorCode code, int at, String message) {
    return text.error(code, at, message);
  }

  AccioException unsupported(int at, String what) {
    return error(ErrorCode.UNSUPPORTED, at, what + " is not supported.");
  }
}
