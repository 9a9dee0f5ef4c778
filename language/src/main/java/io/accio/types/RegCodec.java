package io.accio.types;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.util.Optional;

/**
 * {@code regclass} and its kin. A value is held as the name that it is shown by, so whatever prints
 * it needs no catalog. The binder asks the catalog for every cast, and compares the oids.
 */
final class RegCodec implements Codec {
  @Override
  public String canonical(SqlType type, String input) {
    return input;
  }

  @Override
  public String orderKey(SqlType type, String value) {
    throw new AccioException(
            ErrorCode.UNSUPPORTED, "A " + type + " in an array or a row cannot be put in order.")
        .withHint("Cast it to oid.");
  }

  @Override
  public Optional<Context> castContext(SqlType from, SqlType to) {
    if (from.kind() == Kind.REG && to.kind() == Kind.REG) {
      // A function or an operator may be shown with its arguments or without.
      return implicitIf(from.name().startsWith(to.name()) || to.name().startsWith(from.name()));
    } else if (to.kind() == Kind.REG) {
      return implicitIf(
          from.kind().isInteger()
              || from.equals(SqlType.OID)
              || (from.kind() == Kind.TEXT && to.equals(CatalogTypes.REGCLASS)));
    }
    return Oids.convertsTo(to) ? Optional.of(Context.EXPLICIT) : implicitIf(to.equals(SqlType.OID));
  }

  private static Optional<Context> implicitIf(boolean condition) {
    return Optional.of(Context.IMPLICIT).filter(context -> condition);
  }
}
