package io.accio.function.library;

import static io.accio.function.TypePattern.BOOLEAN;
import static io.accio.function.TypePattern.TEXT;
import static io.accio.function.TypePattern.TEXT_ARRAY;
import static io.accio.function.library.FunctionDefinition.function;

import com.google.common.base.Ascii;
import io.accio.types.ArrayText;
import io.accio.types.SqlType;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions on identifiers. */
final class NameFunctions {
  private static final int MAX_NAME_BYTES = 63;
  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*+(?:\"(?<quoted>(?:[^\"]|\"\")++)\"|(?<bare>[a-zA-Z_\\P{ASCII}][\\w$\\P{ASCII}]*+))\\s*+(?<dot>\\.)?");

  private NameFunctions() {}

  static List<FunctionDefinition> definitions() {
    return List.of(
        function("name", TEXT).gives(arguments -> SqlType.NAME, in -> truncated(in.text(0))),
        function("parse_ident", TEXT)
            .optional(BOOLEAN)
            .gives(TEXT_ARRAY, in -> parts(in.text(0), in.truth(1, true))));
  }

  private static String truncated(String text) {
    CharBuffer rest = CharBuffer.wrap(text);
    StandardCharsets.UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(MAX_NAME_BYTES), true);
    return text.substring(0, rest.position());
  }

  /** Unless it is strict, anything may follow the last part. */
  private static ArrayText parts(String text, boolean strict) {
    String problem = "string is not a valid identifier: \"" + text + "\"";
    List<@Nullable String> parts = new ArrayList<>();
    Matcher part = PART.matcher(text);
    do {
      FunctionErrors.require(part.find(), problem);
      String quoted = part.group("quoted");
      parts.add(
          quoted == null ? Ascii.toLowerCase(part.group("bare")) : quoted.replace("\"\"", "\""));
    } while (part.group("dot") != null);
    FunctionErrors.require(!strict || part.end() == text.length(), problem);
    return ArrayText.of(parts);
  }
}
