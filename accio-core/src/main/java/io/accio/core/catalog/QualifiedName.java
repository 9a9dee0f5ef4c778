package io.accio.core.catalog;

import com.google.common.base.Ascii;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a name that is given as a value, as in {@code 'shop."Order Items"'::regclass}. */
public final class QualifiedName {
  private static final int MOST_PARTS = 3;
  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*+(?:\"((?:[^\"]++|\"\")++)\"|([^\\s.\"][^\\s.]*+))\\s*+(?:\\.(?!\\z)|\\z)");

  private QualifiedName() {}

  /** At least one. Unlike in a query, a keyword needs no quotes. */
  public static List<Name> parts(String text) {
    return ifValid(text)
        .orElseThrow(
            () ->
                new AccioException(ErrorCode.INVALID_NAME, "'" + text + "' is not a valid name.")
                    .withHint(
                        "Write up to three parts with dots between them, and double quotes around any that needs them."));
  }

  public static Optional<List<Name>> ifValid(String text) {
    List<Name> parts = new ArrayList<>();
    int end = 0;
    for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
      parts.add(
          part.group(1) == null
              ? new Name(Ascii.toLowerCase(part.group(2)), false, 0)
              : new Name(part.group(1).replace("\"\"", "\""), true, 0));
    }
    return parts.isEmpty() || parts.size() > MOST_PARTS || end < text.length()
        ? Optional.empty()
        : Optional.of(parts);
  }
}
