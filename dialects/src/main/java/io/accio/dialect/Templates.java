package io.accio.dialect;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds {@linkplain Syntax templates} from parts. */
public final class Templates {
  private static final Pattern ESCAPE_OR_ARGUMENT = Pattern.compile("\\{\\{|\\{(\\d+)}");

  private Templates() {}

  /** SQL, such as a constant that holds a user's text, made safe to stand in a template. */
  public static String escape(String sql) {
    return sql.replace("{", "{{");
  }

  /** The mark of the argument at this position. */
  public static String argument(int position) {
    return "{" + position + "}";
  }

  /** A template with other templates in place of its arguments. No parentheses are added. */
  public static String compose(String template, String... arguments) {
    return ESCAPE_OR_ARGUMENT
        .matcher(template)
        .replaceAll(
            mark ->
                Matcher.quoteReplacement(
                    mark.group(1) == null ? "{{" : arguments[Integer.parseInt(mark.group(1))]));
  }

  /** A call of an aggregate that allows DISTINCT, ORDER BY, FILTER and OVER. */
  public static String aggregate(String function, String arguments) {
    return function + "({distinct}" + arguments + "{order}){over}";
  }
}
