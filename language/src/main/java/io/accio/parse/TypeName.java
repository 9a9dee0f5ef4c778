package io.accio.parse;

import io.accio.config.AccioException;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A type in a cast. One that Accio does not know is opaque, and left for a source to resolve.
 *
 * @param label what PostgreSQL calls a result column that has nothing else to be named after
 * @param secondDigits the decimals that a time or timestamp is rounded to; 6 changes nothing
 * @param lastField the smallest unit that an interval keeps, if it is cut short
 */
public record TypeName(SqlType type, String label, int secondDigits, @Nullable String lastField) {
  public static final int ALL_SECOND_DIGITS = 6;

  /** The error for a type that neither Accio nor a source knows. */
  public static AccioException unknown(String name) {
    return TypeParser.unknown(name);
  }

  /** As in PostgreSQL, a parameter has no length or precision, and gives no column a name. */
  public static TypeName ofParameter(SqlType type) {
    return new TypeName(
        type.isVarchar() ? SqlType.VARCHAR : Coercion.withoutModifiers(type), "?column?");
  }

  /** Such as {@code character varying(10)[]}. */
  public static TypeName parse(String text) {
    return DeclaredTableParser.whole(text, tokens -> new TypeParser(tokens).type());
  }

  TypeName(SqlType type, String label) {
    this(type, label, ALL_SECOND_DIGITS);
  }

  public TypeName(SqlType type, String label, int secondDigits) {
    this(type, label, secondDigits, null);
  }

  /** The row of {@code pg_type} that it names, if that is a built-in one. */
  public Optional<PgType> builtIn() {
    boolean opaque = type.kind() == Kind.OPAQUE;
    boolean array = opaque ? type.name().endsWith("[]") : type.kind() == Kind.ARRAY;
    return PgType.named(array ? "_" + label : label)
        .filter(found -> !opaque || !type.name().contains("."));
  }

  TypeName endingAt(String field) {
    return new TypeName(type, label, secondDigits, field);
  }
}
