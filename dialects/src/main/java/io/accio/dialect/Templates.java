package io.accio.dialect;

import static java.util.stream.Collectors.joining;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds {@linkplain Syntax templates} from parts. */
public final class Templates {
  private static final Pattern ESCAPE_OR_ARGUMENT = Pattern.compile("\\{\\{|\\{(\\d+)}");
  private static final Pattern ESCAPE_OR_ALL = Pattern.compile("\\{\\{|\\{\\*}");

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

  /** The SQL of a template with these pieces of SQL as its arguments. No parentheses are added. */
  public static String fill(String template, String... arguments) {
    String[] escaped = Stream.of(arguments).map(Templates::escape).toArray(String[]::new);
    return compose(template, escaped).replace("{{", "{");
  }

  /** The template with the mark for all arguments written out as this many. */
  public static String spread(String template, int arguments) {
    String all = IntStream.range(0, arguments).mapToObj(Templates::argument).collect(joining(", "));
    return ESCAPE_OR_ALL
        .matcher(template)
        .replaceAll(mark -> mark.group().equals("{*}") ? all : "{{");
  }

  /** A call of an aggregate that allows DISTINCT, ORDER BY, FILTER and OVER. */
  public static String aggregate(String function, String arguments) {
    return function + "({distinct}" + arguments + "{order}){over}";
  }
}
