package io.accio.setting;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Keywords;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of {@code search_path}: the schemas in which a name with no prefix is looked for. */
public record SearchPath(List<String> schemas) {
  /** The schema of Accio's own views and tables. */
  public static final String PUBLIC = "public";

  /** The schema of a session's temporary tables. */
  public static final String TEMPORARY = "pg_temp";

  public static final String CATALOG = "pg_catalog";

  /** The schemas of the tables that describe Accio and its sources. */
  public static final List<String> SYSTEM_SCHEMAS = List.of(CATALOG, "information_schema", "accio");

  static final SearchPath DEFAULT = new SearchPath(List.of("$user", PUBLIC));

  private static final Pattern ENTRY =
      Pattern.compile(
          "\\G\\s*+(?:\"((?:[^\"]++|\"\")*+)\"|([^\\s,\"]++))\\s*+(?:,(?=\\s*\\S)|\\z)");

  public SearchPath {
    schemas = List.copyOf(schemas);
  }

  /** From names between commas, which are put in lower case unless they are in double quotes. */
  static SearchPath parse(String text) {
    List<String> schemas = new ArrayList<>();
    int end = 0;
    for (Matcher entry = ENTRY.matcher(text); entry.find(); end = entry.end()) {
      schemas.add(
          entry.group(1) == null
              ? Ascii.toLowerCase(entry.group(2))
              : entry.group(1).replace("\"\"", "\""));
    }
    if (!text.substring(end).isBlank()) {
      throw new AccioException(
          ErrorCode.INVALID_ARGUMENT, "search_path must be names with commas between them.");
    }
    return new SearchPath(schemas);
  }

  /** The schemas in the order of the search. Unless they have places, ours are first and last. */
  public List<String> searched() {
    List<String> all = new ArrayList<>(schemas);
    if (!all.contains(CATALOG)) {
      all.add(0, CATALOG);
    }
    if (!all.contains(TEMPORARY)) {
      all.add(0, TEMPORARY);
    }
    if (!all.contains(PUBLIC)) {
      all.add(PUBLIC);
    }
    return all;
  }

  @Override
  public String toString() {
    return schemas.stream()
        .map(name -> Keywords.isPlain(name) ? name : Keywords.quote(name))
        .collect(joining(", "));
  }
}
