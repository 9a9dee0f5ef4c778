package io.accio.dialect;

import java.util.List;
import java.util.regex.Pattern;

/** Writes and reads quoted SQL text, in which a quote is doubled. */
public final class Quotes {
  private static final Pattern STRING = Pattern.compile("'((?:[^']|'')*+)'");

  private Quotes() {}

  /** A string constant, for a database in which a backslash is an ordinary character. */
  public static String string(String text) {
    return between("'", text);
  }

  public static String between(String quote, String text) {
    return quote + text.replace(quote, quote + quote) + quote;
  }

  /** The values of the string constants in a piece of SQL, such as an enum's declaration. */
  public static List<String> stringsIn(String sql) {
    return STRING.matcher(sql).results().map(found -> found.group(1).replace("''", "'")).toList();
  }
}
