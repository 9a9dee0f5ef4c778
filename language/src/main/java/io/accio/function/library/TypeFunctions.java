package io.accio.function.library;

import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.TypePattern.OID;
import static io.accio.function.TypePattern.OIDVECTOR;
import static io.accio.function.TypePattern.TEXT;
import static io.accio.function.library.FunctionDefinition.function;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The {@link CatalogFunctions} that describe a type, given its oid and its modifier. */
final class TypeFunctions {
  private static final int MAX_BYTES_OF_TEXT = 1 << 30;
  private static final int MAX_BYTES_OF_CHARACTER = 4;
  private static final int ALL_SECOND_DIGITS = 6;

  private TypeFunctions() {}

  static List<FunctionDefinition> definitions() {
    return List.of(
        function("format_type", OID, INTEGER)
            .seeingNulls()
            .gives(
                TEXT,
                in ->
                    in.isNull(0) ? null : name(in, in.oid(0), in.isNull(1) ? null : in.integer(1))),
        function("oidvectortypes", OIDVECTOR)
            .gives(
                TEXT,
                in ->
                    Splitter.on(' ')
                        .omitEmptyStrings()
                        .splitToStream(in.text(0))
                        .map(oid -> name(in, Long.parseLong(oid), null))
                        .collect(joining(", "))),
        property("char_max_length", TypeFunctions::length),
        property("char_octet_length", TypeFunctions::octets),
        property("numeric_precision", TypeFunctions::precision),
        property("numeric_precision_radix", TypeFunctions::radix),
        property("numeric_scale", TypeFunctions::scale),
        property("datetime_precision", TypeFunctions::secondDigits),
        // No column is shown as an interval of only some fields.
        function("information_schema._pg_interval_type", OID, INTEGER).gives(TEXT, in -> null));
  }

  private static FunctionDefinition property(
      String name, BiFunction<SqlType, Integer, @Nullable Integer> property) {
    return function("information_schema._pg_" + name, OID, INTEGER)
        .gives(
            INTEGER,
            in ->
                PgType.withOid(in.oid(0))
                    .flatMap(type -> type.type(in.integer(1)))
                    .map(type -> property.apply(type, in.integer(1)))
                    .orElse(null));
  }

  private static String name(CallArguments in, long oid, @Nullable Integer modifier) {
    return Objects.requireNonNullElse(in.objects().typeName(oid, modifier), "???");
  }

  private static @Nullable Integer length(SqlType type, int modifier) {
    return type.precision() == 0 || type.kind().isNumber() ? null : type.precision();
  }

  private static @Nullable Integer octets(SqlType type, int modifier) {
    if (!List.of("text", "varchar", "bpchar").contains(PgType.of(type).name())) {
      return null;
    }
    return type.precision() == 0 ? MAX_BYTES_OF_TEXT : type.precision() * MAX_BYTES_OF_CHARACTER;
  }

  private static @Nullable Integer precision(SqlType type, int modifier) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT -> Byte.SIZE * PgType.of(type).length();
      case REAL -> 24;
      case DOUBLE -> 53;
      case NUMERIC -> type.precision() == 0 ? null : type.precision();
      default -> null;
    };
  }

  private static @Nullable Integer radix(SqlType type, int modifier) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT, REAL, DOUBLE -> 2;
      case NUMERIC -> 10;
      default -> null;
    };
  }

  private static @Nullable Integer scale(SqlType type, int modifier) {
    return type.kind().isInteger() || (type.kind().isNumber() && type.precision() > 0)
        ? type.scale()
        : null;
  }

  private static @Nullable Integer secondDigits(SqlType type, int modifier) {
    return switch (type.kind()) {
      case DATE -> 0;
      case TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ, INTERVAL ->
          (short) modifier < 0 ? ALL_SECOND_DIGITS : modifier & 0xffff;
      default -> null;
    };
  }
}
