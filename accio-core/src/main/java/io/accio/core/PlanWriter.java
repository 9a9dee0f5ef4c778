package io.accio.core;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Types;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.bind.BoundQuery;
import io.accio.core.place.Fetch;
import io.accio.core.place.Origins;
import io.accio.core.place.StoredKeys;
import io.accio.dialect.duckdb.DuckDbSyntax;
import io.accio.dialect.duckdb.PortableMacros;
import io.accio.source.Source;
import io.accio.sql.Names;
import io.accio.sql.SqlWriter;
import io.accio.sql.SqlWriter.Statement;
import io.accio.sql.Unwritable;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Writes a placed query out as its pushdowns and its local query. */
final class PlanWriter {
  private static final String TARGET = "duckdb";
  private static final SqlWriter LOCAL = new SqlWriter(DuckDbSyntax.local());

  private final RewriteOptions options;
  private final Names names = new Names();
  private final List<Pushdown> pushdowns = new ArrayList<>();
  private final Map<Fetch, Leaf.Named> stored = new HashMap<>();

  private final Map<Identity, Pushdown> byIdentity = new HashMap<>();

  /** What two fetches have in common if they give the same rows. */
  private record Identity(String source, String sql, List<KeyFilters.KeySet> keys) {}

  PlanWriter(RewriteOptions options) {
    this.options = options;
  }

  RewritePlan write(BoundQuery placed, List<String> reasons) {
    placed.shared().keySet().forEach(names::fresh);
    BoundQuery local = placed.map(this::overStoredRows);
    String sql = localSql(local.root(), local.shared(), local.columnNames());
    List<String> setup = new ArrayList<>(DuckDbSyntax.setup());
    setup.addAll(PortableMacros.neededBy(sql));
    boolean passThrough = placed.root() instanceof Fetch && pushdowns.size() == 1;
    LocalQuery query =
        new LocalQuery(setup, sql, dependencies(placed.operators()), passThrough, reasons);
    return new RewritePlan(TARGET, pushdowns, query, answerColumns(placed));
  }

  static List<PlanColumn> answerColumns(BoundQuery query) {
    List<String> names = query.columnNames();
    if (names.isEmpty()) {
      throw new AccioException(ErrorCode.UNSUPPORTED, "A result with no columns is not supported.");
    }
    return IntStream.range(0, names.size())
        .mapToObj(i -> column(names.get(i), Types.of(query.root(), i), names.get(i)))
        .toList();
  }

  private RelNode overStoredRows(RelNode relation) {
    if (!(relation instanceof Fetch fetch)) {
      return Rel.mapInputs(relation, this::overStoredRows);
    }
    Leaf.Named table = stored.get(fetch);
    if (table == null) {
      table = store(fetch);
      stored.put(fetch, table);
    }
    return table;
  }

  private Leaf.Named store(Fetch fetch) {
    FetchWriter writer = new FetchWriter(fetch, options.allows(Optimization.SPLITS));
    List<KeyFilters.KeySet> keySets = writer.keys().stream().map(this::keySet).toList();
    Statement statement = writer.statement();
    Supplier<Pushdown> added = () -> add(fetch, writer, statement, keySets);
    Pushdown pushdown =
        options.allows(Optimization.SHARED_FETCHES) && fetch.isRepeatable()
            ? byIdentity.computeIfAbsent(
                new Identity(
                    fetch.source().name(),
                    keySets.isEmpty() ? statement.sql() : writer.shape(),
                    keySets),
                identity -> added.get())
            : added.get();
    return new Leaf.Named(
        fetch.getCluster(), pushdown.name(), statement.columns(), Types.of(fetch));
  }

  private Pushdown add(
      Fetch fetch, FetchWriter writer, Statement statement, List<KeyFilters.KeySet> keySets) {
    Source source = fetch.source();
    List<Table> tables = fetch.tables();
    List<PlanColumn> columns = new ArrayList<>();
    for (String name : statement.columns()) {
      int i = columns.size();
      columns.add(
          column(
              name,
              Types.of(fetch, i),
              Origins.of(fetch.query(), i).orElse(name + " from " + source.name())));
    }
    if (columns.isEmpty()) {
      // Only the number of rows matters, and the statement selects a 1 or a count for each.
      columns.add(column("present", SqlType.BIGINT, "a row of " + source.name()));
    }
    Pushdown pushdown =
        new Pushdown(
            names.fresh(source.name() + "_" + (tables.isEmpty() ? "rows" : tables.get(0).name())),
            source.name(),
            source.dialect().setup(),
            statement.sql(),
            writer.partitions(),
            columns,
            dependencies(
                writer.keys().stream().flatMap(keys -> Rel.descendants(keys).stream()).toList()),
            Math.round(fetch.expectedRows()),
            tables,
            keySets.isEmpty() ? KeyFilters.NONE : writer.keyFilters(keySets));
    pushdowns.add(pushdown);
    return pushdown;
  }

  private KeyFilters.KeySet keySet(StoredKeys keys) {
    RelNode values = overStoredRows(keys.getInput());
    RelNode distinct =
        Rel.distinct(
            Rel.filter(
                values, List.of(Rex.test(SqlStdOperatorTable.IS_NOT_NULL, Rex.column(values, 0)))));
    boolean isText = Types.of(distinct, 0).stored().kind() == Kind.TEXT;
    RelNode texts =
        isText
            ? distinct
            : Rel.project(distinct, List.of(Rex.cast(Rex.column(distinct, 0), SqlType.TEXT)));
    return new KeyFilters.KeySet(
        keys.column(), localSql(texts, Map.of(), List.of("key")), keys.worthUpTo());
  }

  private List<String> dependencies(List<RelNode> operators) {
    return operators.stream()
        .filter(Fetch.class::isInstance)
        .map(stored::get)
        .filter(Objects::nonNull)
        .map(Leaf.Named::name)
        .distinct()
        .toList();
  }

  private static String localSql(RelNode query, Map<String, RelNode> shared, List<String> names) {
    try {
      return LOCAL.write(query, shared, names).sql();
    } catch (Unwritable e) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED, "Accio does not support " + e.getMessage() + ".", e);
    }
  }

  private static PlanColumn column(String name, SqlType type, String origin) {
    return new PlanColumn(name, type, DuckDbSyntax.typeName(type), origin);
  }
}
