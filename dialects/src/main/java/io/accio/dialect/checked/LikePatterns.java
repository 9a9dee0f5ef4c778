package io.accio.dialect.checked;

import io.accio.function.Call;
import java.util.Optional;
import java.util.function.IntFunction;

/** Respells the constant pattern of a LIKE, whose escapes each engine reads in its own way. */
public final class LikePatterns {
  private LikePatterns() {}

  /**
   * The pattern with other spellings of its parts; empty if it is no constant or not valid.
   *
   * @param plain spells a character that stands for itself
   */
  public static Optional<String> respell(
      Call like, String anyText, String anyCharacter, IntFunction<String> plain) {
    Optional<String> escape = like.arguments().size() == 2 ? Optional.of("\\") : like.constant(2);
    if (like.constant(1).isEmpty() || escape.filter(text -> text.length() == 1).isEmpty()) {
      return Optional.empty();
    }
    StringBuilder pattern = new StringBuilder();
    boolean escaped = false;
    for (int character : like.constant(1).orElseThrow().codePoints().toArray()) {
      if (escaped
          || (character != escape.orElseThrow().charAt(0)
              && character != '%'
              && character != '_')) {
        pattern.append(plain.apply(character));
        escaped = false;
      } else if (character == escape.orElseThrow().charAt(0)) {
        escaped = true;
      } else {
        pattern.append(character == '%' ? anyText : anyCharacter);
      }
    }
    return escaped ? Optional.empty() : Optional.of(pattern.toString());
  }
}
