package io.accio.engine.meaning.random;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/**
 * Makes typed expressions over some values.
 *
 * @param visibleInside the values that a sub-query may refer to
 */
record Expressions(Queries queries, List<Value> values, List<Value> visibleInside) {
  Expressions(Queries queries, List<Value> values) {
    this(queries, values, values);
  }

  /** Most often the family of one of the values. */
  Family family() {
    return values.isEmpty() || dice().percent(8)
        ? dice().pick(List.copyOf(EnumSet.complementOf(EnumSet.of(Family.ENUM))))
        : dice().pick(values).family();
  }

  Value any(int depth) {
    Family family = family();
    return new Value(of(family, depth), family);
  }

  String condition(int depth) {
    return Draft.replaceable(Family.BOOL, "true", compound(Family.BOOL, depth));
  }

  String of(Family family, int depth) {
    String leaf = leaf(family);
    return depth <= 0 || dice().percent(has(family) ? 60 : 25)
        ? leaf
        : Draft.replaceable(family, leaf, compound(family, depth));
  }

  /**
   * An aggregate; with an OVER clause, a window function. It is of the preferred family if any is.
   */
  Value aggregate(String over, Family preferred) {
    List<Form> allowed =
        Form.AGGREGATES.stream()
            .filter(each -> over.isEmpty() || each.template().contains("@over"))
            .toList();
    List<Form> fitting =
        allowed.stream().filter(each -> each.gives(preferred) && preferred != Family.ENUM).toList();
    Form form = pick(fitting.isEmpty() ? allowed : fitting);
    String filter = dice().percent(15) ? Draft.optional("FILTER (WHERE " + condition(1) + ")") : "";
    queries.covers((over.isEmpty() ? "aggregate " : "window ") + form.template());
    String sql =
        fill(form, family(), 2, new HashMap<>(Map.of("@filter", filter, "@over", filter + over)));
    return new Value(
        Draft.replaceable("aggregate", form.result().nullConstant(), "(" + sql + ")"),
        form.result());
  }

  private String compound(Family family, int depth) {
    Form form = pick(Form.SCALARS.stream().filter(each -> each.gives(family)).toList());
    queries.covers("expression " + form.template());
    return "("
        + fill(form, form.result() == null ? family : family(), depth, new HashMap<>())
        + ")";
  }

  /** Prefers the forms that have columns to work on, as the others are folded to constants. */
  private Form pick(List<Form> forms) {
    return Stream.generate(() -> dice().pick(forms))
        .filter(form -> !form.template().matches(".*@(rows?|pairs):.*") || queries.hasRoom())
        .filter(
            form ->
                form.needs().stream().allMatch(family -> family == Family.BOOL || has(family))
                    || (!form.needs().contains(Family.ENUM) && dice().percent(12)))
        .findFirst()
        .orElseThrow();
  }

  private String fill(Form form, Family variable, int depth, Map<String, String> known) {
    return Form.HOLE
        .matcher(form.template())
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    known.containsKey(hole.group())
                        ? known.get(hole.group())
                        : hole(hole, variable, depth - 1, known)));
  }

  private String hole(MatchResult hole, Family variable, int depth, Map<String, String> known) {
    String name = hole.group(3) == null ? hole.group(2) : hole.group(3);
    Family family = name.equals("T") ? variable : Family.named(name);
    if (hole.group(1).equals("#")) {
      return family.constant(dice());
    }
    return switch (hole.group(2)) {
      case "rows" -> "(" + queries.nested(visibleInside, List.of(family)).sql() + ")";
      case "pairs" -> "(" + queries.nested(visibleInside, List.of(family, Family.BIG)).sql() + ")";
      case "row" -> queries.scalar(visibleInside, family);
      case "same" ->
          family.respelled(
              dice().oneOf("greatest(", "least(")
                  + of(family, depth)
                  + ", "
                  + of(family, depth)
                  + ")");
      case "plain" -> leaf(family);
      case "twice" -> known.computeIfAbsent(hole.group(), key -> of(family, depth));
      default ->
          family == Family.BOOL && !has(family) && dice().percent(80)
              ? condition(Math.max(depth, 0))
              : of(family, depth);
    };
  }

  private String leaf(Family family) {
    List<Value> fitting = values.stream().filter(value -> family.admits(value.family())).toList();
    queries.covers("type " + family);
    return fitting.isEmpty() || (family != Family.ENUM && dice().percent(10))
        ? family.constant(dice())
        : dice().pick(fitting).sql();
  }

  private boolean has(Family family) {
    return values.stream().anyMatch(value -> family.admits(value.family()));
  }

  private Dice dice() {
    return queries.dice;
  }
}
