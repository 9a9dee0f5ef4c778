package io.accio.engine.allowlist;

import static java.util.stream.Collectors.joining;

import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.function.Role;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A call, and the numbered cases on which it is tried. A scalar's cases are the combinations of its
 * arguments' edge values. An aggregate's are the small groups of the table {@code member}, whose
 * later rows are the cases of a scalar with too many combinations.
 */
record Trial(Call call, List<Edges> edges, Use use) {
  private static final int GROUPS = 48;
  private static final int SINGLETONS = 20;
  private static final int SAMPLES = 300;
  private static final int MOST_COMBINATIONS = 600;
  private static final int MOST_ARGUMENTS = 8;

  /** The pick of NULL. Any other picks one of the values after it, whatever their number. */
  private static final int NULL = -1;

  /** For each group its rows, and for each row the numbers that pick its arguments' values. */
  private static final List<List<List<Integer>>> MEMBERS = members();

  /** The clauses with which a call is written. */
  enum Use {
    SCALAR(Map.of()),
    GROUPED(Map.of("order", " ORDER BY m.seq")),
    DISTINCT(Map.of("distinct", "DISTINCT ")),
    FILTERED(Map.of("over", " FILTER (WHERE m.seq <> 1)")),
    OVER(Map.of("over", " OVER (PARTITION BY m.n ORDER BY m.seq)"));

    @SuppressWarnings("ImmutableEnumChecker")
    final Map<String, String> clauses;

    Use(Map<String, String> clauses) {
      this.clauses = clauses;
    }

    static List<Use> of(Role role) {
      return switch (role) {
        case SCALAR -> List.of(SCALAR);
        case AGGREGATE -> List.of(GROUPED, DISTINCT, OVER);
        case ORDERED_SET -> List.of(FILTERED);
        case WINDOW -> List.of(OVER);
        case TABLE -> List.of();
      };
    }
  }

  static void createMembers(Site site) {
    site.execute(
        IntStream.range(0, MOST_ARGUMENTS)
            .mapToObj(i -> ", pick" + i + " integer")
            .collect(joining("", "CREATE TABLE member (n integer, seq integer", ")")));
    List<String> rows = new ArrayList<>();
    for (int n = 0; n < MEMBERS.size(); n++) {
      for (int seq = 0; seq < MEMBERS.get(n).size(); seq++) {
        String picks = MEMBERS.get(n).get(seq).stream().map(pick -> ", " + pick).collect(joining());
        rows.add("(" + n + ", " + seq + picks + ")");
      }
    }
    site.execute("INSERT INTO member VALUES " + String.join(", ", rows));
  }

  List<SqlType> types() {
    return call.arguments().stream().map(Argument::type).toList();
  }

  List<String> columns() {
    return IntStream.range(0, edges.size()).mapToObj(i -> "t" + i + ".v").toList();
  }

  List<Integer> cases() {
    if (use != Use.SCALAR) {
      // Only a group of one row has a right answer for any_value.
      return IntStream.range(0, call.name().equals("any_value") ? SINGLETONS : GROUPS)
          .boxed()
          .toList();
    }
    return isExhaustive()
        ? IntStream.range(0, weight(edges.size())).boxed().toList()
        : IntStream.range(GROUPS, GROUPS + SAMPLES).boxed().toList();
  }

  /** The arguments in each row of a case. */
  List<List<String>> rows(int n) {
    if (isExhaustive()) {
      return List.of(row(i -> n / weight(i) % edges.get(i).size()));
    }
    return MEMBERS.get(n).stream().map(picks -> row(i -> id(picks.get(i), edges.get(i)))).toList();
  }

  /** SQL for a case's number. */
  String number() {
    if (!isExhaustive()) {
      return "m.n";
    }
    return IntStream.range(0, edges.size())
        .mapToObj(i -> " + t" + i + ".id * " + weight(i))
        .collect(joining("", "0", ""));
  }

  /**
   * SQL for the key of a result row. A window has a row for each member, and the last is case n.
   */
  String key() {
    return use == Use.OVER
        ? "m.n + " + GROUPS + " * (count(*) OVER (PARTITION BY m.n) - 1 - m.seq)"
        : number();
  }

  int caseOf(int key) {
    return use == Use.OVER ? key % GROUPS : key;
  }

  /** The query from FROM on, for the cases in a list. */
  String rest(Function<Edges, String> tables, String cases) {
    List<String> from = new ArrayList<>(isExhaustive() ? List.of() : List.of("member m"));
    StringBuilder where = new StringBuilder(" WHERE " + number() + " IN (" + cases + ")");
    for (int i = 0; i < edges.size(); i++) {
      from.add(tables.apply(edges.get(i)) + " t" + i);
      if (!isExhaustive() && edges.get(i).size() > 1) {
        where.append(
            " AND t%1$d.id = CASE WHEN m.pick%1$d < 0 THEN 0 ELSE 1 + mod(m.pick%1$d, %2$d) END"
                .formatted(i, edges.get(i).size() - 1));
      }
    }
    boolean grouped = use != Use.SCALAR && use != Use.OVER;
    return (from.isEmpty() ? "" : "FROM " + String.join(", ", from))
        + where
        + (grouped ? " GROUP BY m.n" : "");
  }

  @Override
  public String toString() {
    return call.name() + types() + " -> " + call.result() + (use == Use.SCALAR ? "" : " " + use);
  }

  private boolean isExhaustive() {
    return use == Use.SCALAR
        && edges.stream().mapToDouble(Edges::size).reduce(1, (a, b) -> a * b) <= MOST_COMBINATIONS;
  }

  private List<String> row(IntUnaryOperator ids) {
    return IntStream.range(0, edges.size())
        .mapToObj(i -> edges.get(i).values().get(ids.applyAsInt(i)))
        .toList();
  }

  private static int id(int pick, Edges edges) {
    return pick == NULL || edges.size() == 1 ? 0 : 1 + pick % (edges.size() - 1);
  }

  private int weight(int position) {
    return edges.stream().limit(position).mapToInt(Edges::size).reduce(1, Math::multiplyExact);
  }

  private static List<List<List<Integer>>> members() {
    Random random = new Random(1);
    List<List<List<Integer>>> groups = new ArrayList<>();
    for (int n = 0; n < GROUPS + SAMPLES; n++) {
      List<List<Integer>> rows = new ArrayList<>();
      // Half of the groups keep to the tamer values at the front of the lists, and repeat them.
      int bound = n % 2 == 0 ? 6 : 1000;
      int size = n < SINGLETONS || n >= GROUPS ? 1 : 2 + n % 5;
      for (int seq = 0; seq < size; seq++) {
        List<Integer> picks = new ArrayList<>();
        while (picks.size() < MOST_ARGUMENTS) {
          picks.add(random.nextInt(10) == 0 ? NULL : random.nextInt(bound));
        }
        picks.set(0, n < SINGLETONS ? n - 1 : picks.get(0));
        rows.add(picks);
      }
      groups.add(rows);
    }
    return groups;
  }
}
