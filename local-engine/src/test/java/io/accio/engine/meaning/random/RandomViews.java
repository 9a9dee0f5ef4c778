package io.accio.engine.meaning.random;

import io.accio.workload.server.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Random tables in one PostgreSQL source, and random queries over them, for tests of views. */
public final class RandomViews {
  /** The name by which the queries know the source. */
  public static final String SOURCE = Store.POSTGRES.source();

  private static final int TABLES = 3;

  private final List<RandomTable> tables;

  public RandomViews(long seed) {
    Dice dice = new Dice(~seed);
    this.tables = IntStream.range(0, TABLES).mapToObj(i -> withRows(dice, "t" + i)).toList();
  }

  public void load(Database database) {
    List<String> statements = new ArrayList<>();
    statements.add("CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad')");
    tables.forEach(table -> statements.addAll(table.statements(Store.POSTGRES, table.name())));
    database.execute(statements);
  }

  public List<String> tableNames() {
    return tables.stream().map(RandomTable::name).toList();
  }

  /** How many columns a table has. They are called c0, c1 and so on. */
  public int width(String table) {
    return tables.get(tableNames().indexOf(table)).types().size();
  }

  /** A query that has only one right answer. */
  public String query(long number) {
    return new Draft(new Queries(new Dice(number), tables).statement().sql()).sql();
  }

  private static RandomTable withRows(Dice dice, String name) {
    RandomTable table = RandomTable.of(dice, Store.POSTGRES, name);
    return table.rows().size() < 6 ? withRows(dice, name) : table;
  }
}
