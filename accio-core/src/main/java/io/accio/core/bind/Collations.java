package io.accio.core.bind;

import io.accio.algebra.CalciteTypes;
import io.accio.algebra.Rel;
import io.accio.algebra.Rex;
import io.accio.algebra.SortKey;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.function.Call;
import io.accio.function.CollatedCalls;
import io.accio.function.Overload;
import io.accio.function.Signature;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;

/**
 * Decides by PostgreSQL's rules which {@link Collation} an operation follows, and puts it in the
 * types of the operands. COLLATE goes before a column's collation, and that before the default.
 */
final class Collations {
  private static final Set<String> BY_ORDER =
      Set.of("min", "max", "greatest", "least", "percentile_disc", "mode");
  private static final Set<String> BY_EQUALITY =
      Set.of(
          "nullif",
          "count",
          "array_agg",
          "json_agg",
          "jsonb_agg",
          "array_position",
          "array_positions",
          "array_remove",
          "array_replace",
          "@>",
          "<@",
          "&&");
  private static final Set<String> SEARCHING =
      Set.of(
          "~~",
          "~~*",
          "~",
          "~*",
          "similar",
          "strpos",
          "replace",
          "split_part",
          "starts_with",
          "string_to_array",
          "string_to_table");

  private final ExpressionTyping typing;
  private final Collation byDefault;
  private final Set<RexNode> clauses = Collections.newSetFromMap(new IdentityHashMap<>());

  Collations(ExpressionTyping typing, Collation byDefault) {
    this.typing = typing;
    this.byDefault = byDefault;
  }

  /** The value under the default collation. */
  static RexNode plain(RexNode value) {
    return relabel(value, Collation.without(CalciteTypes.of(value)));
  }

  /** The value in a type that differs from its own in nothing but the collation. */
  static RexNode relabel(RexNode value, SqlType type) {
    if (CalciteTypes.of(value).equals(type)) {
      return value;
    } else if (Rex.isConstant(value)) {
      return Rex.constant(type, Rex.text(value));
    } else if (Rex.isCall(value, Call.CAST)) {
      RexNode inner = Rex.operands(value).get(0);
      if (Collation.isRelabeling(CalciteTypes.of(inner), CalciteTypes.of(value))) {
        return relabel(inner, type);
      }
    }
    return Rex.cast(value, type);
  }

  /** {@code value COLLATE name}. */
  RexNode collate(RexNode value, String name) {
    SqlType type = CalciteTypes.of(value);
    Collation collation = name.equals("default") ? byDefault : Collation.named(name);
    if (!Collation.appliesTo(type)) {
      throw new AccioException(
              ErrorCode.TYPE_MISMATCH, "A value of type " + type + " takes no collation.")
          .withHint("Cast it to text.");
    }
    // A node of its own, as the value's may also stand where it has no such clause.
    RexNode collated =
        Rex.isConstant(value)
            ? Rex.constant(collation.on(type), Rex.text(value))
            : Rex.cast(plain(value), collation.on(type));
    clauses.add(collated);
    return collated;
  }

  /** The type in which some values meet, with the collation that they give it. */
  SqlType common(SqlType type, List<RexNode> values) {
    List<Collation> found = strongest(values);
    return found.isEmpty() ? type : one(found).on(type);
  }

  /** A call's signature for plain types, with the collation that it follows and passes on. */
  Signature apply(Signature plain, List<RexNode> arguments) {
    List<Collation> found = strongest(arguments);
    if (found.isEmpty() && byDefault.equals(Collation.C_UTF8)) {
      return plain;
    }
    String name = plain.name().replace(Overload.DESCENDING, "");
    List<SqlType> parameters = new ArrayList<>(plain.parameters());
    boolean letters = CollatedCalls.knowsLetters(name, parameters);
    SqlType result = found.size() == 1 ? found.get(0).on(plain.result()) : plain.result();
    if (!byDefault.equals(Collation.C_UTF8) && mayMatchInPath(parameters, arguments)) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "A JSON path that may use like_regex is not supported under the default collation \"%s\"."
                  .formatted(byDefault.name()))
          .withHint("SET default_collation = 'C.UTF-8'.");
    }
    boolean searches = SEARCHING.contains(name) || (letters && parameters.size() > 1);
    if (searches && !one(found).deterministic()) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED, "Text under a nondeterministic collation cannot be searched.")
          .withHint("Add COLLATE \"default\" to it.");
    } else if (letters) {
      parameters.set(0, one(found).forLetters().on(parameters.get(0)));
    } else if (BY_ORDER.contains(name) || BY_EQUALITY.contains(name)) {
      UnaryOperator<SqlType> compared = comparing(found, BY_ORDER.contains(name));
      parameters.replaceAll(compared);
      if (!parameters.equals(plain.parameters())) {
        result = Collation.keepingVarchar(plain.result(), compared.apply(result));
      }
    }
    return new Signature(
        plain.name(), parameters, result, plain.role(), plain.strict(), plain.deterministic());
  }

  /** Turns an operand of a comparison of these values into one that follows their collation. */
  UnaryOperator<RexNode> comparison(List<RexNode> values, boolean ordering) {
    if (ordering) {
      values.forEach(value -> requireOwnKeys(CalciteTypes.of(value)));
    }
    UnaryOperator<SqlType> compared = comparing(strongest(values), ordering);
    return value -> typing.convert(value, compared.apply(CalciteTypes.of(value)));
  }

  /** What is sorted in the place of a value. */
  RexNode sortKey(RexNode value) {
    if (CalciteTypes.of(value).kind() == Kind.REG) {
      return typing.convert(value, SqlType.OID);
    }
    return comparison(List.of(value), true).apply(value);
  }

  /** The relation with its order in terms of {@linkplain #sortKey keys}. */
  BoundRelation sorted(BoundRelation relation) {
    List<RexNode> own = Rex.columns(relation.rel());
    ColumnList columns = new ColumnList(own);
    List<SortKey> order =
        SortKey.renumber(relation.order(), column -> columns.place(sortKey(own.get(column))));
    return order.equals(relation.order())
        ? relation
        : new BoundRelation(
            Rel.project(relation.rel(), columns.list()),
            relation.names(),
            order,
            relation.untyped());
  }

  private UnaryOperator<SqlType> comparing(List<Collation> found, boolean ordering) {
    if (!ordering && found.stream().allMatch(Collation::deterministic)) {
      return UnaryOperator.identity();
    }
    Collation collation = one(found);
    if (!collation.isIcu()) {
      return UnaryOperator.identity();
    }
    return type -> {
      if (ordering && hidesText(type)) {
        throw cannotOrder(type, collation);
      }
      return collation.compared(type);
    };
  }

  /** The collations that the values with the best claim have. */
  private List<Collation> strongest(List<RexNode> values) {
    List<Collation> all = collations(values);
    if (all.size() < 2) {
      return all;
    }
    List<Collation> asked = collations(values.stream().filter(this::isExplicit).toList());
    if (asked.size() > 1) {
      throw mismatch(ErrorCode.COLLATION_MISMATCH, asked);
    }
    return asked.isEmpty() ? all.stream().filter(each -> !each.equals(byDefault)).toList() : asked;
  }

  private Collation one(List<Collation> found) {
    if (found.size() > 1) {
      throw mismatch(ErrorCode.INDETERMINATE_COLLATION, found);
    }
    return found.isEmpty() ? byDefault : found.get(0);
  }

  private boolean isExplicit(RexNode value) {
    return clauses.contains(value)
        || (Collation.appliesTo(CalciteTypes.of(value))
            && Rex.operands(value).stream().anyMatch(this::isExplicit));
  }

  private static List<Collation> collations(List<RexNode> values) {
    return values.stream()
        .flatMap(value -> Collation.of(CalciteTypes.of(value)).stream())
        .distinct()
        .toList();
  }

  /**
   * A path's regular expressions follow the default collation, which no argument's type carries.
   */
  private static boolean mayMatchInPath(List<SqlType> parameters, List<RexNode> arguments) {
    if (parameters.size() < 2 || parameters.get(1).kind() != Kind.JSONPATH) {
      return false;
    }
    String path = Rex.text(arguments.get(1));
    return path == null || path.toLowerCase(Locale.ROOT).contains("like_regex");
  }

  /** A row is sorted by its fields' types, and no cast gives a field the key of its collation. */
  private static void requireOwnKeys(SqlType type) {
    for (SqlType field : type.scalar().fields()) {
      Collation own = Collation.of(field).orElse(Collation.C_UTF8);
      if (own.isIcu() && field.scalar().kind() != Kind.COLLATED) {
        throw cannotOrder(type, own);
      }
      requireOwnKeys(field);
    }
  }

  private static AccioException cannotOrder(SqlType type, Collation collation) {
    return new AccioException(
            ErrorCode.UNSUPPORTED,
            "Values of type %s cannot be put in order under the collation \"%s\"."
                .formatted(type, collation.name()))
        .withHint("Sort by the text in them, or use the collation \"C.UTF-8\".");
  }

  /** Whether its order depends on that of strings which no cast can reach. */
  private static boolean hidesText(SqlType type) {
    if (type.kind() == Kind.ARRAY) {
      return hidesText(type.elementType());
    }
    return type.kind() == Kind.JSONB
        || type.kind() == Kind.CITEXT
        || type.fields().stream().anyMatch(field -> Collation.appliesTo(field) || hidesText(field));
  }

  private static AccioException mismatch(ErrorCode code, List<Collation> found) {
    return new AccioException(
            code,
            "The collations %s and %s cannot both apply."
                .formatted(found.get(0).name(), found.get(1).name()))
        .withHint("Choose one with COLLATE.");
  }
}
