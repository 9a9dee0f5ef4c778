package io.accio.types;

import static java.util.stream.Collectors.joining;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An array as PostgreSQL holds it: a flat list of elements, each as its text, and their shape.
 *
 * @param lengths of each dimension; an empty array has none
 */
public record ArrayText(
    List<@Nullable String> elements, List<Integer> lengths, List<Integer> lowerBounds) {
  public static final int MAX_DIMENSIONS = 6;
  private static final Pattern NEEDS_QUOTES =
      Pattern.compile("(?i)\\Anull\\z|\\A\\z|[{},\"\\\\\\s]");

  public ArrayText {
    elements = Collections.unmodifiableList(new ArrayList<>(elements));
    lengths = elements.isEmpty() ? List.of() : List.copyOf(lengths);
    lowerBounds = elements.isEmpty() ? List.of() : List.copyOf(lowerBounds);
  }

  /** One dimension that counts from 1. */
  public static ArrayText of(List<@Nullable String> elements) {
    return new ArrayText(elements, List.of(elements.size()), List.of(1));
  }

  /** Dimensions of these lengths, each of which counts from 1. */
  public static ArrayText of(List<@Nullable String> elements, List<Integer> lengths) {
    return new ArrayText(elements, lengths, Collections.nCopies(lengths.size(), 1));
  }

  public static ArrayText parse(String input) {
    return new Reader(input).array();
  }

  /** With each dimension counted from this subscript. */
  public ArrayText from(int lowerBound) {
    return new ArrayText(elements, lengths, Collections.nCopies(lengths.size(), lowerBound));
  }

  /** The same elements, with dimensions that count from these subscripts. */
  public ArrayText from(List<Integer> firstSubscripts) {
    return new ArrayText(elements, lengths, firstSubscripts);
  }

  /** The same shape, with each element but the NULLs replaced. */
  public ArrayText map(Function<String, @Nullable String> change) {
    List<@Nullable String> changed = new ArrayList<>();
    for (String element : elements) {
      changed.add(element == null ? null : change.apply(element));
    }
    return with(changed);
  }

  /** The same shape, with as many other elements. */
  public ArrayText with(List<@Nullable String> others) {
    return new ArrayText(others, lengths, lowerBounds);
  }

  /** The subscripts of each dimension, such as {@code [1:2][0:3]}. */
  public String bounds() {
    StringBuilder bounds = new StringBuilder();
    for (int i = 0; i < lengths.size(); i++) {
      int lower = lowerBounds.get(i);
      bounds.append('[').append(lower).append(':').append(lower + lengths.get(i) - 1).append(']');
    }
    return bounds.toString();
  }

  /** The array's text form. */
  @Override
  public String toString() {
    String bounds = lowerBounds.stream().anyMatch(bound -> bound != 1) ? bounds() + "=" : "";
    List<String> level = elements.stream().map(ArrayText::quoted).toList();
    for (int dimension = lengths.size() - 1; dimension > 0; dimension--) {
      level = chunks(level, lengths.get(dimension)).stream().map(ArrayText::braced).toList();
    }
    return bounds + braced(level);
  }

  static <T extends @Nullable Object> List<List<T>> chunks(List<T> items, int length) {
    List<List<T>> chunks = new ArrayList<>();
    for (int start = 0; start < items.size(); start += length) {
      chunks.add(items.subList(start, start + length));
    }
    return chunks;
  }

  private static String braced(List<String> items) {
    return items.stream().collect(joining(",", "{", "}"));
  }

  static String quoted(@Nullable String element) {
    if (element == null) {
      return "NULL";
    }
    return NEEDS_QUOTES.matcher(element).find()
        ? '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : element;
  }

  private static final class Reader {
    private static final Pattern BOUND =
        Pattern.compile("\\G\\s*\\[(?:([+-]?\\d{1,9}):)?([+-]?\\d{1,9})]");

    private final String input;
    private final List<@Nullable String> elements = new ArrayList<>();
    private int position;

    Reader(String input) {
      this.input = input;
    }

    ArrayText array() {
      List<Integer> lowerBounds = new ArrayList<>();
      List<Integer> declared = new ArrayList<>();
      Matcher bound = BOUND.matcher(input);
      while (bound.find()) {
        int lower = bound.group(1) == null ? 1 : Integer.parseInt(bound.group(1));
        lowerBounds.add(lower);
        declared.add(Integer.parseInt(bound.group(2)) - lower + 1);
        position = bound.end();
      }
      require(declared.isEmpty() || accept('='));
      List<Integer> lengths = dimension(1);
      require(StringText.trim(input.substring(position)).isEmpty());
      require(declared.isEmpty() || (declared.equals(lengths) && !elements.isEmpty()));
      return new ArrayText(
          elements,
          lengths,
          declared.isEmpty() ? Collections.nCopies(lengths.size(), 1) : lowerBounds);
    }

    /** Reads one pair of braces, and gives the shape of what is in them. */
    private List<Integer> dimension(int depth) {
      require(depth <= MAX_DIMENSIONS && accept('{'));
      if (depth == 1 && accept('}')) {
        return List.of(0);
      }
      List<Integer> inner = item(depth);
      int count = 1;
      while (accept(',')) {
        require(item(depth).equals(inner));
        count++;
      }
      require(accept('}'));
      List<Integer> shape = new ArrayList<>(List.of(count));
      shape.addAll(inner);
      return shape;
    }

    private List<Integer> item(int depth) {
      if (peek() == '{') {
        return dimension(depth + 1);
      }
      elements.add(accept('"') ? quotedElement() : bareElement());
      return List.of();
    }

    private String quotedElement() {
      StringBuilder element = new StringBuilder();
      for (char c = next(); c != '"'; c = next()) {
        element.append(c == '\\' ? next() : c);
      }
      return element.toString();
    }

    private @Nullable String bareElement() {
      StringBuilder element = new StringBuilder();
      boolean escaped = false;
      int kept = 0;
      for (char c = next(); c != ',' && c != '}'; c = next()) {
        require(c != '"' && c != '{');
        escaped |= c == '\\';
        element.append(c == '\\' ? next() : c);
        kept = StringText.isSpace(c) ? kept : element.length();
      }
      position--;
      require(kept > 0);
      String text = element.substring(0, kept);
      return !escaped && text.equalsIgnoreCase("null") ? null : text;
    }

    private boolean accept(char expected) {
      boolean found = peek() == expected;
      position += found ? 1 : 0;
      return found;
    }

    private char peek() {
      char c = next();
      while (StringText.isSpace(c)) {
        c = next();
      }
      position--;
      return c;
    }

    private char next() {
      require(position < input.length());
      return input.charAt(position++);
    }

    private void require(boolean condition) {
      if (!condition) {
        throw malformed();
      }
    }

    private AccioException malformed() {
      return InputErrors.invalid(ErrorCode.INVALID_TEXT, "malformed array literal", input);
    }
  }
}
