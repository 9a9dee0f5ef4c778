package io.accio.core.place;

import io.accio.algebra.Operator;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.Types;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rex.RexNode;

/**
 * The keys of a key filter that are known only at run time, from the stored rows of other fetches.
 */
public final class StoredKeys extends SingleRel {
  private final String column;
  private final double domain;
  private final double expected;
  private final long worthUpTo;

  /**
   * Keys for a column that has {@code domain} distinct values.
   *
   * @param expected the estimate of how many there will be
   */
  StoredKeys(RelNode values, String column, double domain, double expected, long worthUpTo) {
    super(values.getCluster(), values.getCluster().traitSet(), values);
    this.column = column;
    this.domain = domain;
    this.expected = expected;
    this.worthUpTo = worthUpTo;
  }

  /** The keys of this very condition, if it is a key filter that waits for some. */
  public static Optional<StoredKeys> of(RexNode condition) {
    return Operator.of(condition, Operator.KeyFilter.class)
        .map(Operator.KeyFilter::keys)
        .filter(StoredKeys.class::isInstance)
        .map(StoredKeys.class::cast);
  }

  /** All that a source's query waits for. */
  public static List<StoredKeys> in(RelNode query) {
    return Rel.descendants(query).stream()
        .flatMap(KeyRouter::keysIn)
        .filter(StoredKeys.class::isInstance)
        .map(StoredKeys.class::cast)
        .distinct()
        .toList();
  }

  public String column() {
    return column;
  }

  public long worthUpTo() {
    return worthUpTo;
  }

  /** The share of rows that so many keys are likely to keep. */
  public double share(double keys) {
    return Math.min(1, keys / domain);
  }

  double expectedShare() {
    return expected > worthUpTo ? 1 : share(expected);
  }

  /** The keys as constants of the filtered column's own type, less any that it cannot hold. */
  public List<RexNode> constants(List<String> keys, SqlType type) {
    if (!type.kind().isInteger()) {
      SqlType unbounded = type.kind() == Kind.TEXT ? SqlType.TEXT : Types.of(input, 0);
      return keys.stream().map(key -> Rex.constant(unbounded, key)).toList();
    }
    long most =
        type.kind() == Kind.SMALLINT
            ? Short.MAX_VALUE
            : type.kind() == Kind.INTEGER ? Integer.MAX_VALUE : Long.MAX_VALUE;
    // In order, an index is walked once from end to end.
    return keys.stream()
        .mapToLong(Long::parseLong)
        .filter(key -> key <= most && key >= -most - 1)
        .sorted()
        .mapToObj(key -> Rex.constant(type, Long.toString(key)))
        .toList();
  }
}
