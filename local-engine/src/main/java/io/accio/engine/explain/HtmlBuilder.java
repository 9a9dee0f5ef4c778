package io.accio.engine.explain;

import com.google.common.html.HtmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import java.util.Arrays;
import java.util.Locale;

/** HTML under construction. Only templates are markup: every string that fills one is escaped. */
final class HtmlBuilder {
  private final StringBuilder html = new StringBuilder();

  @FormatMethod
  void add(String template, Object... values) {
    Object[] escaped =
        Arrays.stream(values)
            .map(
                value ->
                    value instanceof String text ? HtmlEscapers.htmlEscaper().escape(text) : value)
            .toArray();
    html.append(String.format(Locale.ROOT, template, escaped)).append('\n');
  }

  /** SVG's text neither wraps nor ends at its box. */
  static String shortened(String text, int characters) {
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, characters - 1)) + "…";
  }

  @Override
  public String toString() {
    return html.toString();
  }
}
