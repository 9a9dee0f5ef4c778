package io.accio.parse;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which words PostgreSQL 15 takes as names. */
public final class Keywords {
  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");

  /** The words for the name of the session's user. */
  public static final Set<String> USER_NAMES =
      Set.of("current_user", "current_role", "session_user", "user");

  private static final Set<String> RESERVED =
      Set.of(
          """
          all analyse analyze and any array as asc asymmetric authorization binary both case cast
          check collate collation column concurrently constraint create cross current_catalog
          current_date current_role current_schema current_time current_timestamp current_user
          default deferrable desc distinct do else end except false fetch for foreign freeze from
          full grant group having ilike in initially inner intersect into is isnull join lateral
          leading left like limit localtime localtimestamp natural not notnull null offset on only
          or order outer overlaps placing primary references returning right select session_user
          similar some symmetric table tablesample then to trailing true union unique user using
          variadic verbose when where window with
          """
              .split("\\s+"));

  /** These may name a column or a table, but not a function or a type. */
  private static final Set<String> HALF_RESERVED =
      Set.of(
          """
          between bigint bit boolean char character coalesce dec decimal exists extract float
          greatest grouping inout int integer interval least national nchar none normalize nullif
          numeric out overlay position precision real row setof smallint substring time timestamp
          treat trim values varchar xmlattributes xmlconcat xmlelement xmlexists xmlforest
          xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable
          """
              .split("\\s+"));

  private Keywords() {}

  /** Whether this lower-case word needs quotes to name a column or a table. */
  public static boolean isReserved(String word) {
    return RESERVED.contains(word);
  }

  /** Whether the name needs no quotes, wherever it stands. */
  public static boolean isPlain(String name) {
    return PLAIN.matcher(name).matches() && !isReserved(name) && !HALF_RESERVED.contains(name);
  }

  /** The words that are not {@linkplain #isPlain plain}, in order. */
  public static List<String> restricted() {
    return Stream.concat(RESERVED.stream(), HALF_RESERVED.stream()).sorted().toList();
  }

  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
