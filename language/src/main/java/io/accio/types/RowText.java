package io.accio.types;

import static java.util.stream.Collectors.joining;

import io.accio.config.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The text form of a row, such as {@code (1,"a b",)}, in which a NULL field is left empty. */
public final class RowText {
  private final String input;
  private int position;

  private RowText(String input) {
    this.input = input;
  }

  /** The texts of the fields of a row of this type. */
  public static List<@Nullable String> parse(SqlType type, String input) {
    RowText reader = new RowText(StringText.trim(input));
    List<@Nullable String> fields = reader.fields();
    if (type.fields().isEmpty() && reader.input.equals("()")) {
      return List.of();
    }
    reader.require(fields.size() == type.fields().size());
    return fields;
  }

  public static String of(List<@Nullable String> fields) {
    return fields.stream().map(RowText::quoted).collect(joining(",", "(", ")"));
  }

  /** The row with each field but the NULLs replaced, given its position. */
  public static String map(
      SqlType type, String row, BiFunction<Integer, String, @Nullable String> change) {
    List<@Nullable String> changed = new ArrayList<>();
    for (String field : parse(type, row)) {
      changed.add(field == null ? null : change.apply(changed.size(), field));
    }
    return of(changed);
  }

  private static String quoted(@Nullable String field) {
    if (field == null) {
      return "";
    }
    boolean bare = !field.isEmpty();
    for (int i = 0; bare && i < field.length(); i++) {
      bare = "\"\\(),".indexOf(field.charAt(i)) < 0 && !StringText.isSpace(field.charAt(i));
    }
    return bare ? field : '"' + field.replace("\\", "\\\\").replace("\"", "\"\"") + '"';
  }

  private List<@Nullable String> fields() {
    List<@Nullable String> fields = new ArrayList<>();
    require(next() == '(');
    do {
      fields.add(seesEnd() ? null : field());
    } while (next() == ',');
    require(position == input.length());
    return fields;
  }

  private String field() {
    StringBuilder field = new StringBuilder();
    boolean quoted = false;
    while (quoted || !seesEnd()) {
      char c = next();
      if (c == '\\' || (c == '"' && quoted && input.startsWith("\"", position))) {
        field.append(next());
      } else if (c == '"') {
        quoted = !quoted;
      } else {
        field.append(c);
      }
    }
    return field.toString();
  }

  private boolean seesEnd() {
    return input.startsWith(",", position) || input.startsWith(")", position);
  }

  private char next() {
    require(position < input.length());
    return input.charAt(position++);
  }

  private void require(boolean condition) {
    if (!condition) {
      throw InputErrors.invalid(ErrorCode.INVALID_TEXT, "malformed record literal", input);
    }
  }
}
