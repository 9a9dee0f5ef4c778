package io.accio.function.resolve;

import io.accio.function.TypePattern;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The steps by which PostgreSQL chooses among overloads ("Type Conversion" in its manual). */
final class OverloadChoice {
  private static final Set<TypePattern> PREFERRED =
      Set.of(
          TypePattern.BOOLEAN,
          TypePattern.DOUBLE,
          TypePattern.OID,
          TypePattern.TEXT,
          TypePattern.TIMESTAMPTZ,
          TypePattern.INTERVAL,
          TypePattern.INET,
          TypePattern.VARBIT);

  private enum Category {
    BOOLEAN,
    NUMBER,
    STRING,
    DATE_TIME,
    INTERVAL,
    NETWORK,
    BITS,
    ARRAY,
    POLYMORPHIC,
    OTHER
  }

  private final List<SqlType> types;
  private List<Candidate> left;

  private OverloadChoice(List<Candidate> candidates, List<SqlType> types) {
    this.left = candidates;
    this.types = types;
  }

  /** The best candidate, or none when the call is ambiguous. */
  static Optional<Candidate> best(List<Candidate> candidates, List<SqlType> types, boolean infix) {
    return new OverloadChoice(candidates, types).choose(infix);
  }

  private Optional<Candidate> choose(boolean infix) {
    List<SqlType> known = types.stream().filter(type -> type.kind() != Kind.UNKNOWN).toList();
    if (infix && known.size() == 1) {
      prefer(candidate -> all(i -> isExact(pattern(candidate, i), known.get(0))));
    }
    keepMost(candidate -> count(i -> isExact(pattern(candidate, i), types.get(i))));
    keepMost(candidate -> count(i -> isExactOrPreferred(pattern(candidate, i), types.get(i))));
    chooseCategoriesOfUnknowns();
    if (known.stream().map(SqlType::kind).distinct().count() == 1) {
      prefer(candidate -> all(i -> takes(candidate, i, known.get(0))));
    }
    return left.size() == 1 ? Optional.of(left.get(0)) : Optional.empty();
  }

  private void chooseCategoriesOfUnknowns() {
    Predicate<Candidate> fits = candidate -> true;
    for (int i = 0; i < types.size(); i++) {
      if (types.get(i).kind() != Kind.UNKNOWN) {
        continue;
      }
      int position = i;
      List<TypePattern> offered = left.stream().map(each -> pattern(each, position)).toList();
      List<Category> categories =
          offered.stream().map(OverloadChoice::category).distinct().toList();
      if (categories.size() != 1 && !categories.contains(Category.STRING)) {
        return;
      }
      Category chosen = categories.size() == 1 ? categories.get(0) : Category.STRING;
      List<TypePattern> inCategory = offered.stream().filter(p -> category(p) == chosen).toList();
      List<TypePattern> preferred = inCategory.stream().filter(PREFERRED::contains).toList();
      List<TypePattern> wanted = preferred.isEmpty() ? inCategory : preferred;
      fits = fits.and(candidate -> wanted.contains(pattern(candidate, position)));
    }
    prefer(fits);
  }

  private void prefer(Predicate<Candidate> test) {
    keepMost(candidate -> test.test(candidate) ? 1 : 0);
  }

  private void keepMost(ToLongFunction<Candidate> score) {
    long most = left.stream().mapToLong(score).max().orElse(0);
    left = left.stream().filter(candidate -> score.applyAsLong(candidate) == most).toList();
  }

  private long count(IntPredicate test) {
    return IntStream.range(0, types.size()).filter(test).count();
  }

  private boolean all(IntPredicate test) {
    return count(test) == types.size();
  }

  private static TypePattern pattern(Candidate candidate, int position) {
    return candidate.overload().parameter(position);
  }

  private static boolean isExact(TypePattern pattern, SqlType type) {
    return (pattern.type().isPresent() || pattern == TypePattern.RANGE) && pattern.matches(type);
  }

  private static boolean isExactOrPreferred(TypePattern pattern, SqlType type) {
    return isExact(pattern, type)
        || (PREFERRED.contains(pattern) && category(pattern) == category(type));
  }

  private static boolean takes(Candidate candidate, int position, SqlType type) {
    TypePattern pattern = pattern(candidate, position);
    if (pattern == TypePattern.ELEMENT && type.kind() == Kind.ARRAY) {
      return !candidate.overload().parameters().contains(TypePattern.ARRAY);
    }
    return pattern.type().map(to -> Coercion.implicit(type, to)).orElse(pattern.matches(type));
  }

  private static Category category(TypePattern pattern) {
    return pattern.type().map(OverloadChoice::category).orElse(Category.POLYMORPHIC);
  }

  private static Category category(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Category.BOOLEAN;
      case SMALLINT, INTEGER, BIGINT, NUMERIC, REAL, DOUBLE, OID, REG -> Category.NUMBER;
      case TEXT, CHAR, CITEXT -> Category.STRING;
      case INET, CIDR -> Category.NETWORK;
      case BIT, VARBIT -> Category.BITS;
      case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ -> Category.DATE_TIME;
      case INTERVAL -> Category.INTERVAL;
      case ARRAY, VECTOR -> Category.ARRAY;
      default -> Category.OTHER;
    };
  }
}
