package io.accio.types;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code int2vector} and {@code oidvector}: arrays that count from 0, and show as {@code 1 2}. */
final class VectorCodec implements Codec {
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  @Override
  public String canonical(SqlType type, String input) {
    return WORDS
        .splitToStream(input)
        .map(element -> TextForm.canonical(type.elementType(), element))
        .collect(joining(" "));
  }

  /** Of two oidvectors, the shorter is the lesser. */
  @Override
  public String orderKey(SqlType type, String value) {
    ArrayText array = array(value);
    return (type.equals(CatalogTypes.OIDVECTOR) ? OrderKeys.number(array.elements().size()) : "")
        + OrderKeys.of(CatalogTypes.arrayOf(type), array.toString());
  }

  @Override
  public Optional<Context> castContext(SqlType from, SqlType to) {
    if (from.kind() != Kind.VECTOR || to.kind() != Kind.ARRAY) {
      return Optional.empty();
    } else if (Coercion.implicit(from.elementType(), to.elementType())) {
      return Optional.of(Context.IMPLICIT);
    }
    return Optional.of(Context.EXPLICIT)
        .filter(context -> Coercion.explicit(from.elementType(), to.elementType()));
  }

  @Override
  public @Nullable String cast(SqlType from, SqlType to, String value) {
    return from.kind() == Kind.VECTOR && to.kind() == Kind.ARRAY
        ? Casts.apply(CatalogTypes.arrayOf(from), to, array(value).toString())
        : TextForm.canonical(to, value);
  }

  private static ArrayText array(String value) {
    List<@Nullable String> elements = new ArrayList<>(WORDS.splitToList(value));
    return ArrayText.of(elements).from(0);
  }
}
