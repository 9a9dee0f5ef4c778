package io.accio.engine.meaning.random;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A small table in one source. Its first column is a whole number, and may be its primary key. */
record RandomTable(
    Store store, String name, boolean keyed, List<ColumnType> types, List<List<String>> rows) {
  static RandomTable of(Dice dice, Store store, String name) {
    List<ColumnType> types = new ArrayList<>(List.of(ColumnType.KEY));
    types.addAll(dice.several(3, 6, () -> ColumnType.random(dice, store)));
    List<Boolean> wild =
        types.stream().map(type -> dice.percent(type.family() == Family.TEXT ? 60 : 25)).toList();
    boolean keyed = dice.percent(50);
    List<List<String>> rows = new ArrayList<>();
    for (int count = dice.percent(6) ? 0 : dice.between(1, 12); rows.size() < count; ) {
      List<String> row = new ArrayList<>();
      for (int i = 0; i < types.size(); i++) {
        row.add(dice.percent(15) ? null : types.get(i).value(dice, store, wild.get(i)));
      }
      if (!rows.isEmpty() && dice.percent(15)) {
        row = new ArrayList<>(dice.pick(rows));
      }
      if (keyed) {
        row.set(0, Integer.toString(rows.size()));
      }
      rows.add(row);
    }
    return new RandomTable(store, name, keyed, types, rows);
  }

  String qualifiedName() {
    return store.source() + "." + name;
  }

  /** The statements that make it, under some name, in a kind of database. */
  List<String> statements(Store where, String as) {
    String columns =
        IntStream.range(0, types.size())
            .mapToObj(
                i ->
                    "c"
                        + i
                        + " "
                        + types.get(i).declaration(where)
                        + (keyed && i == 0 ? " PRIMARY KEY" : ""))
            .collect(joining(", "));
    // PostgreSQL's reads are split by page, so even a few rows should fill several.
    String create =
        "CREATE TABLE "
            + as
            + " ("
            + columns
            + ")"
            + (where.isPostgres() ? " WITH (fillfactor = 10)" : "");
    return rows.isEmpty()
        ? List.of(create)
        : List.of(
            create,
            "INSERT INTO "
                + as
                + " VALUES "
                + rows.stream().map(row -> values(where, row)).collect(joining(", ")));
  }

  private String values(Store where, List<String> row) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> where.literal(types.get(i).family(), row.get(i)))
        .collect(joining(", ", "(", ")"));
  }
}
