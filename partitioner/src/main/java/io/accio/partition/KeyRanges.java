package io.accio.partition;

import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.dialect.Templates;
import io.accio.source.Source;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Divides a table into equal ranges of its primary key's first column, if that is an integer. */
final class KeyRanges {
  private KeyRanges() {}

  static Optional<Split> of(Source source, Table table, int parts) {
    return KeyBounds.key(table)
        .filter(key -> parts > 1)
        .flatMap(key -> split(source, table, key, parts));
  }

  private static Optional<Split> split(Source source, Table table, Column key, int parts) {
    String column = "{0}." + Templates.escape(source.syntax().identifier(key.name()));
    return KeyBounds.of(source, table, key)
        .map(ends -> bounds(ends.least(), ends.greatest(), parts))
        .filter(bounds -> !bounds.isEmpty())
        .map(bounds -> Split.ranges(column, bounds));
  }

  private static List<String> bounds(BigInteger least, BigInteger greatest, int parts) {
    BigInteger span = greatest.subtract(least).add(BigInteger.ONE);
    return IntStream.range(1, parts)
        .mapToObj(part -> span.multiply(BigInteger.valueOf(part)).divide(BigInteger.valueOf(parts)))
        .filter(offset -> offset.signum() > 0)
        .distinct()
        .map(offset -> least.add(offset).toString())
        .toList();
  }
}
