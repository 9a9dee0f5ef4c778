package io.accio.workload;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reads a benchmark's queries, one from each file, which are not ours to distribute. */
public final class QueryFiles {
  private static final CharMatcher ENDING = CharMatcher.whitespace().or(CharMatcher.is(';'));

  private QueryFiles() {}

  /**
   * In the order of their numbers.
   *
   * @param names a pattern for the files' names, without {@code .sql}
   * @param example one such name, for messages
   */
  public static List<BenchmarkQuery> read(Path folder, String names, String example) {
    checkArgument(Files.isDirectory(folder), "There is no folder %s of queries.", folder);
    List<BenchmarkQuery> queries = new ArrayList<>();
    try {
      for (Path file : MoreFiles.listFiles(folder)) {
        if (file.getFileName().toString().matches(names + "\\.sql")) {
          String sql = ENDING.trimTrailingFrom(Files.readString(file));
          queries.add(
              new BenchmarkQuery(
                  "q" + MoreFiles.getNameWithoutExtension(file).replaceFirst("^0", ""),
                  sql,
                  List.of()));
        }
      }
    } catch (IOException e) {
      throw new IllegalStateException("Could not read the queries in " + folder + ": " + e, e);
    }
    checkArgument(!queries.isEmpty(), "%s holds no query files such as %s.", folder, example);
    queries.sort(Comparator.comparing(query -> Strings.padStart(query.name(), 4, ' ')));
    return List.copyOf(queries);
  }
}
