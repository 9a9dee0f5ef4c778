package io.accio.dialect.duckdb;

import io.accio.function.Builtin;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Macros that stand in for the numeric builtins, so that a plan's local query can run on a DuckDB
 * with no Java in it. They are exact up to 38 digits, and fail beyond that and on NaN or infinity.
 */
public final class PortableMacros {
  /** Quoted text is matched too, so that a name inside it is passed over. */
  private static final Pattern QUOTED_OR_CALL =
      Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\b(" + Builtin.PREFIX + "\\w+)\\(");

  /** By name, each after those that it calls. */
  private static final Map<String, String> STATEMENTS = load();

  private PortableMacros() {}

  /** The statements that create the macros which this SQL needs, in the order to run them. */
  public static List<String> neededBy(String sql) {
    Set<String> needed = calls(sql);
    int known = 0;
    while (known < needed.size()) {
      known = needed.size();
      for (String name : List.copyOf(needed)) {
        needed.addAll(calls(STATEMENTS.getOrDefault(name, "")));
      }
    }
    return STATEMENTS.entrySet().stream()
        .filter(macro -> needed.contains(macro.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** The builtins that this SQL calls and no macro stands in for. */
  public static List<String> missingFor(String sql) {
    return calls(sql).stream().filter(name -> !STATEMENTS.containsKey(name)).toList();
  }

  private static Set<String> calls(String sql) {
    Set<String> names = new TreeSet<>();
    Matcher found = QUOTED_OR_CALL.matcher(sql);
    while (found.find()) {
      if (found.group(1) != null) {
        names.add(found.group(1));
      }
    }
    return names;
  }

  private static Map<String, String> load() {
    try (InputStream file =
        Objects.requireNonNull(PortableMacros.class.getResourceAsStream("macros.sql"))) {
      String script = new String(file.readAllBytes(), StandardCharsets.UTF_8);
      Map<String, String> statements = new LinkedHashMap<>();
      for (String written : script.replaceAll("(?m)^--.*", "").strip().split(";\\s*", 0)) {
        String statement = written.replaceAll("\\s+", " ");
        statements.put(
            statement.substring(statement.indexOf(Builtin.PREFIX), statement.indexOf('(')),
            statement);
      }
      return Collections.unmodifiableMap(statements);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
