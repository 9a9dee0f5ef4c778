package io.accio.types;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rules by which text is compared and changes its case. A value's type carries its collation,
 * unless that is the default one.
 *
 * <p>A deterministic collation only marks a string type, which is text to every engine. Where
 * values are {@linkplain #compared compared} in ICU's order, and always under a nondeterministic
 * collation, the type is of the kind {@link Kind#COLLATED}.
 *
 * @param name a nondeterministic one's is what its source calls it, as SQL
 * @param locale ICU's name for it; null for those that order by code point
 * @param deterministic whether only identical strings are equal
 */
public record Collation(String name, @Nullable String locale, boolean deterministic) {
  public static final Collation C = new Collation("C", null, true);
  public static final Collation C_UTF8 = new Collation("C.UTF-8", null, true);

  /** The locale of a source's collation that has rules of its own, which only the source knows. */
  public static final String TAILORED = "tailored";

  private static final String ICU_SUFFIX = "-x-icu";
  private static final String MARK = "COLLATE ";

  /** The collation that a query or a setting means by this name. */
  public static Collation named(String name) {
    return switch (name) {
      case "C", "POSIX", "ucs_basic" -> C;
      case "C.UTF-8", "C.utf8" -> C_UTF8;
      case "unicode" -> parse("und" + ICU_SUFFIX);
      default -> {
        if (!name.endsWith(ICU_SUFFIX) || !Icu.hasLocale(localeIn(name))) {
          throw new AccioException(
                  ErrorCode.UNKNOWN_OBJECT, "Accio has no collation \"" + name + "\".")
              .withHint(
                  "Use \"C\", \"C.UTF-8\" or one of ICU's, such as \"de-x-icu\" or \"en-US-x-icu\".");
        }
        yield parse(name);
      }
    };
  }

  /** A deterministic one from its own {@link #name}. */
  public static Collation parse(String name) {
    if (name.endsWith(ICU_SUFFIX)) {
      return new Collation(name, localeIn(name), true);
    }
    return name.equals(C.name) ? C : C_UTF8;
  }

  /** The one that a string or an array of strings has, unless that is the default. */
  public static Optional<Collation> of(SqlType type) {
    return switch (type.kind()) {
      case ARRAY -> of(type.elementType());
      case COLLATED ->
          Optional.of(
              type.labels().isEmpty()
                  ? parse(type.name())
                  : new Collation(type.name(), type.labels().get(0), false));
      case TEXT, CHAR, UNKNOWN ->
          type.name().startsWith(MARK)
              ? Optional.of(parse(type.name().substring(MARK.length())))
              : Optional.empty();
      default -> Optional.empty();
    };
  }

  /** Whether values of a type can have one. */
  public static boolean appliesTo(SqlType type) {
    return switch (type.kind()) {
      case ARRAY -> appliesTo(type.elementType());
      case TEXT, CHAR, UNKNOWN, COLLATED -> true;
      default -> false;
    };
  }

  /** The type under the default collation. */
  public static SqlType without(SqlType type) {
    if (of(type).isEmpty()) {
      return type;
    }
    return switch (type.kind()) {
      case ARRAY -> SqlType.arrayOf(without(type.elementType()));
      case COLLATED -> type.elementType();
      default -> type.named("");
    };
  }

  /** The type to which a value is converted, with the collation that the value had. */
  public static SqlType kept(SqlType from, SqlType to) {
    return of(from).map(collation -> collation.on(to)).orElse(to);
  }

  /** Whether a cast between two types changes the collation and nothing else. */
  public static boolean isRelabeling(SqlType from, SqlType to) {
    return !from.equals(to) && without(from).equals(without(to));
  }

  /** The type under this collation. One that can have none stays as it is. */
  public SqlType on(SqlType type) {
    if (!appliesTo(type)) {
      return type;
    } else if (type.kind() == Kind.ARRAY) {
      return SqlType.arrayOf(on(type.elementType()));
    }
    return deterministic ? without(type).named(MARK + name) : compared(type);
  }

  /** The type whose own equality and order are those of this collation. */
  public SqlType compared(SqlType type) {
    if (locale == null || !appliesTo(type)) {
      return without(type);
    } else if (type.kind() == Kind.ARRAY) {
      return SqlType.arrayOf(compared(type.elementType()));
    }
    SqlType plain = without(type);
    return new SqlType(
        Kind.COLLATED,
        0,
        0,
        plain.kind() == Kind.CHAR ? plain : SqlType.TEXT,
        deterministic ? List.of() : List.of(locale),
        name,
        List.of());
  }

  /** A {@linkplain #compared compared} type that clients still see as the varchar that it was. */
  public static SqlType keepingVarchar(SqlType plain, SqlType compared) {
    return plain.isVarchar() && compared.kind() == Kind.COLLATED
        ? new SqlType(
            Kind.COLLATED, 0, 0, SqlType.VARCHAR, compared.labels(), compared.name(), List.of())
        : compared;
  }

  /** The deterministic one that changes case as this one does. */
  public Collation forLetters() {
    return deterministic ? this : parse(locale + ICU_SUFFIX);
  }

  public boolean isIcu() {
    return locale != null;
  }

  public Letters letters() {
    return isIcu() ? Letters.ICU : equals(C) ? Letters.ASCII : Letters.UNICODE;
  }

  public String lower(String text) {
    return locale == null ? letters().lower(text) : Icu.lower(locale, text);
  }

  public String upper(String text) {
    return locale == null ? letters().upper(text) : Icu.upper(locale, text);
  }

  public String capitalize(String text) {
    return locale == null ? letters().capitalize(text) : Icu.capitalize(locale, text);
  }

  private static String localeIn(String name) {
    return name.substring(0, name.length() - ICU_SUFFIX.length());
  }
}
