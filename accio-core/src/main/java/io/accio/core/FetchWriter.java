package io.accio.core;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Types;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.KeyFilters.KeySet;
import io.accio.core.KeyFilters.Statements;
import io.accio.core.place.Fetch;
import io.accio.core.place.Splitter;
import io.accio.core.place.StoredKeys;
import io.accio.sql.SqlWriter.Statement;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** Writes one fetch in its source's SQL: whole or in parts, with or without keys from others. */
final class FetchWriter {
  private final Fetch fetch;
  private final boolean splits;
  private final List<StoredKeys> keys;

  FetchWriter(Fetch fetch, boolean splits) {
    this.fetch = fetch;
    this.splits = splits;
    this.keys = StoredKeys.in(fetch.query());
  }

  List<StoredKeys> keys() {
    return keys;
  }

  Statement statement() {
    if (fetch.query() instanceof Leaf.Scan scan && scan.table().form() == Table.Form.NATIVE_QUERY) {
      return new Statement(scan.table().from(), Leaf.Named.numbered(Rel.width(scan)));
    }
    Statement statement = write(unrestricted());
    if (statement.sql().length() > fetch.source().syntax().maxStatementLength()) {
      throw new AccioException(
          ErrorCode.TOO_LARGE,
          "The query for "
              + fetch.source().name()
              + " would be longer than that source takes. Shorten it, or set disableOps there.");
    }
    return statement;
  }

  /** A text that two fetches share only if they are the same query with keys in the same places. */
  String shape() {
    return write(
            replaceKeyFilters(
                (set, value) ->
                    Rex.and(Collections.nCopies(keys.indexOf(set) + 1, Rex.isNull(value)))))
        .sql();
  }

  List<String> partitions() {
    return partitions(unrestricted(), fetch.rows());
  }

  KeyFilters keyFilters(List<KeySet> sets) {
    return new KeyFilters() {
      @Override
      public List<KeySet> sets() {
        return sets;
      }

      @Override
      public Optional<Statements> apply(List<Optional<List<String>>> values) {
        Map<StoredKeys, List<String>> given = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
          StoredKeys set = keys.get(i);
          values.get(i).ifPresent(texts -> given.put(set, texts));
        }
        return withKeys(given, sets);
      }
    };
  }

  /** Leaves out the largest sets of keys until the statement fits the source. */
  private Optional<Statements> withKeys(Map<StoredKeys, List<String>> given, List<KeySet> sets) {
    while (!given.isEmpty()) {
      Set<StoredKeys> applied = new HashSet<>();
      RelNode query = restricted(given, applied);
      String sql = write(query).sql();
      if (sql.length() <= fetch.source().syntax().maxStatementLength()) {
        double rows = fetch.rows();
        for (Map.Entry<StoredKeys, List<String>> set : given.entrySet()) {
          rows *= set.getKey().share(set.getValue().size());
        }
        return Optional.of(
            new Statements(
                sql,
                partitions(query, rows),
                applied.stream().map(keys::indexOf).sorted().map(sets::get).toList()));
      }
      given.remove(
          Collections.max(given.entrySet(), Comparator.comparingInt(set -> set.getValue().size()))
              .getKey());
    }
    return Optional.empty();
  }

  private RelNode unrestricted() {
    return replaceKeyFilters((set, value) -> Rex.TRUE);
  }

  /** Adds to {@code applied} the sets whose keys the query holds. */
  private RelNode restricted(Map<StoredKeys, List<String>> given, Set<StoredKeys> applied) {
    return replaceKeyFilters(
        (set, value) -> {
          RexNode test =
              given.containsKey(set)
                  ? among(value, set.constants(given.get(set), Types.of(value)))
                  : Rex.TRUE;
          if (!test.isAlwaysTrue()) {
            applied.add(set);
          }
          return test;
        });
  }

  private RexNode among(RexNode value, List<RexNode> constants) {
    RexNode test =
        constants.isEmpty()
            ? Rex.equal(Rex.bigint(0), Rex.bigint(1))
            : Rex.inList(value, constants);
    // A key may be one that this source cannot spell, such as text with a NUL in it.
    return Types.of(value).kind().isInteger() || fetch.site().writer().allowsCondition(test)
        ? test
        : Rex.TRUE;
  }

  /** The query with another condition on each value that waits for keys. */
  private RelNode replaceKeyFilters(BiFunction<StoredKeys, RexNode, RexNode> condition) {
    return Rel.mapExpressions(
        fetch.query(),
        expression ->
            StoredKeys.of(expression)
                .map(set -> condition.apply(set, Rex.operands(expression).get(0)))
                .orElse(expression));
  }

  private List<String> partitions(RelNode query, double rows) {
    return splits
        ? Splitter.parts(fetch.site(), query, rows).stream().map(part -> write(part).sql()).toList()
        : List.of();
  }

  private Statement write(RelNode query) {
    return fetch.site().writer().write(query, fetch.shared());
  }
}
