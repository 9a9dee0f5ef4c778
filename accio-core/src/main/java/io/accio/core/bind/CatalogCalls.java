package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Rex;
import io.accio.catalog.CatalogLookup;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.function.Call;
import io.accio.function.Role;
import io.accio.function.Signature;
import io.accio.function.library.CatalogFunctions;
import io.accio.function.library.ObjectNames;
import io.accio.function.resolve.Folding;
import io.accio.types.CatalogTypes;
import io.accio.types.Coercion;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import io.accio.types.TypeCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexNode;

/**
 * Binds the calls and casts that read the catalog. Those of constants are computed at once, so that
 * a query about one object loads only that one. The rest are given their statement's lookup.
 */
final class CatalogCalls {
  private final ExpressionTyping typing;
  private final Supplier<Optional<CatalogLookup>> lookup;

  CatalogCalls(ExpressionTyping typing, Supplier<Optional<CatalogLookup>> lookup) {
    this.typing = typing;
    this.lookup = lookup;
  }

  /** {@code pg_typeof}, which knows a source's own types by the names that they have there. */
  static RexNode typeOf(RexNode value) {
    SqlType type = Collation.without(CalciteTypes.of(value));
    SqlType scalar = type.scalar();
    boolean ofSource =
        scalar.isComposite()
            || (!scalar.name().isEmpty()
                && (scalar.kind() == Kind.ENUM || scalar.kind() == Kind.OPAQUE));
    String name =
        ofSource
            ? scalar.name().replaceFirst("^public\\.", "") + (type.equals(scalar) ? "" : "[]")
            : type.kind() == Kind.UNKNOWN ? type.toString() : PgType.of(type).sqlName();
    return Rex.constant(CatalogTypes.REGTYPE, name);
  }

  /** A call of one of the {@link CatalogFunctions}, whose arguments have its parameters' types. */
  RexNode call(Signature signature, List<RexNode> arguments) {
    return call(signature, arguments, catalog(signature.name()));
  }

  private static RexNode call(Signature signature, List<RexNode> arguments, CatalogLookup catalog) {
    List<RexNode> all = new ArrayList<>(arguments);
    all.add(text(catalog.handle()));
    RexNode call =
        Rex.call(
            new Signature(
                signature.name(),
                all.stream().map(CalciteTypes::of).toList(),
                signature.result(),
                signature.role(),
                signature.strict(),
                signature.deterministic()),
            all);
    if (signature.role() != Role.SCALAR || !all.stream().allMatch(Rex::isConstant)) {
      return call;
    }
    try {
      return Rex.constant(
          signature.result(),
          Folding.valueOf(
              new Call(
                  signature.name(), all.stream().map(Rex::argument).toList(), signature.result())));
    } catch (AccioException failure) {
      // The error belongs to the row that reaches the call, and no row may.
      return call;
    }
  }

  /** Empty unless the cast turns a name into an oid, or anything into a name. */
  Optional<RexNode> cast(RexNode value, SqlType to) {
    SqlType from = CalciteTypes.of(value);
    boolean fromName = from.scalar().kind() == Kind.REG && !to.scalar().kind().isString();
    if (Rex.isNullConstant(value) || !(fromName || to.scalar().kind() == Kind.REG)) {
      return Optional.empty();
    }
    // An oid that was only made into a name is still at hand.
    if (from.kind() == Kind.REG && Rex.isCall(value, CatalogFunctions.CAST)) {
      RexNode given = Rex.operands(value).get(0);
      SqlType type = CalciteTypes.of(given);
      if (Coercion.implicit(type, SqlType.OID)) {
        return Optional.of(typing.convert(typing.convert(given, SqlType.OID), to));
      }
    }
    String text = Rex.text(value);
    if (from.kind() == Kind.UNKNOWN && text != null) {
      return Optional.of(
          Rex.constant(to, new ObjectNames(catalog(to.toString())).cast(from, to, text)));
    }
    return Optional.of(
        call(
            new Signature(CatalogFunctions.CAST, List.of(), to, Role.SCALAR, true, true),
            List.of(value, text(TypeCode.of(from)), text(TypeCode.of(to))),
            catalog((fromName ? from : to).toString())));
  }

  private CatalogLookup catalog(String user) {
    return lookup
        .get()
        .orElseThrow(
            () ->
                new AccioException(
                    ErrorCode.UNSUPPORTED,
                    user
                        + " reads the catalog, so it is not supported in a materialized view or in"
                        + " a plan for another engine."));
  }

  private static RexNode text(String text) {
    return Rex.constant(SqlType.TEXT, text);
  }
}
