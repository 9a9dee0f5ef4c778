package io.accio.bench.stress;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.hash.Hashing;
import com.google.common.primitives.ImmutableLongArray;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.RewriteOptions;
import io.accio.engine.Accio;
import io.accio.engine.QueryResult;
import io.accio.engine.QueryStatistics;
import io.accio.engine.Rows;
import io.accio.transfer.Cancellation;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query with the outcome that it must have.
 *
 * @param hashes of the right rows: in their order if the query has one, and else sorted
 * @param error what it must fail with; null if it must not
 */
record CheckedQuery(String sql, ImmutableLongArray hashes, @Nullable ErrorCode error) {
  static CheckedQuery answeredBy(String sql, List<List<@Nullable String>> rows) {
    long[] hashes = rows.stream().mapToLong(CheckedQuery::hash).toArray();
    if (!isOrdered(sql)) {
      Arrays.sort(hashes);
    }
    return new CheckedQuery(sql, ImmutableLongArray.copyOf(hashes), null);
  }

  static CheckedQuery failing(String sql, ErrorCode error) {
    return new CheckedQuery(sql, ImmutableLongArray.of(), error);
  }

  boolean needs(SourceServer site) {
    return sql.contains(site.name() + ".");
  }

  /**
   * Runs the query, and closes it after at most so many rows.
   *
   * @return what it cost; empty if it failed as it must
   * @throws IllegalStateException if the answer is wrong
   */
  Optional<QueryStatistics> ask(
      Accio accio, RewriteOptions options, int mostRows, Cancellation cancellation) {
    try (QueryResult result = accio.query(sql, List.of(), options, cancellation)) {
      Rows rows = result.rows();
      ImmutableLongArray.Builder read = ImmutableLongArray.builder();
      int count = 0;
      for (; count < mostRows && rows.next(); count++) {
        read.add(hash(IntStream.range(0, result.columns().size()).mapToObj(rows::text).toList()));
      }
      check(read.build().toArray(), count < mostRows);
      return Optional.of(result.statistics());
    } catch (AccioException e) {
      if (e.code() != error) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Checks rows that a client has read, which are all of them if {@code whole}. */
  void check(List<List<@Nullable String>> rows, boolean whole) {
    check(rows.stream().mapToLong(CheckedQuery::hash).toArray(), whole);
  }

  private void check(long[] read, boolean whole) {
    checkState(error == null, "%s did not fail with %s.", sql, error);
    checkState(
        whole ? read.length == hashes.length() : read.length <= hashes.length(),
        "%s gave %s rows instead of %s.",
        sql,
        read.length,
        hashes.length());
    boolean ordered = isOrdered(sql);
    if (!ordered) {
      Arrays.sort(read);
    }
    int at = 0;
    for (long row : read) {
      while (!ordered && at < hashes.length() && hashes.get(at) < row) {
        at++;
      }
      checkState(at < hashes.length() && hashes.get(at++) == row, "%s gave a wrong row.", sql);
    }
  }

  private static boolean isOrdered(String sql) {
    return sql.contains("ORDER BY");
  }

  private static long hash(List<?> row) {
    return Hashing.farmHashFingerprint64().hashUnencodedChars(row.toString()).asLong();
  }
}
