package io.accio.parse;

import io.accio.config.ErrorCode;
import io.accio.parse.Statement.Assignment;
import io.accio.parse.Statement.ColumnDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the statements that make a local table and change its rows. */
final class TableParser {
  private final QueryText text;
  private final Tokens tokens;
  private final QueryParser queries;
  private final List<Name> primaryKey = new ArrayList<>();

  TableParser(QueryText text, Tokens tokens, QueryParser queries) {
    this.text = text;
    this.tokens = tokens;
    this.queries = queries;
  }

  /** Null if no such statement starts here. */
  @Nullable Statement statement() {
    if (seesCreateTable()) {
      return createTable();
    } else if (tokens.accept("truncate")) {
      return truncate();
    } else if (tokens.accept("insert", "into")) {
      return insert();
    } else if (tokens.accept("update")) {
      return update();
    } else if (tokens.accept("delete", "from")) {
      return delete();
    }
    return null;
  }

  private boolean seesCreateTable() {
    int ahead = 1;
    while (Stream.of("global", "local", "temp", "temporary", "unlogged")
        .anyMatch(tokens.peek(ahead)::is)) {
      ahead++;
    }
    return tokens.sees("create") && tokens.peek(ahead).is("table");
  }

  private Statement createTable() {
    tokens.expect("create");
    refuse("unlogged", "global");
    tokens.accept("local");
    boolean temporary = tokens.acceptAny("temp", "temporary").isPresent();
    tokens.expect("table");
    boolean ifNotExists = tokens.accept("if", "not", "exists");
    OwnName name = OwnName.parse(tokens);
    if (temporary && name.parts().size() > 1 && !name.isTemporary()) {
      throw text.error(
          ErrorCode.INVALID_DEFINITION,
          name.at(),
          "A temporary table cannot be in the schema public.");
    }
    name = temporary ? name.asTemporary() : name;
    // Only before AS do columns have no types.
    if (!tokens.sees("(") || tokens.peek(2).is(",") || tokens.peek(2).is(")")) {
      return createTableAs(name, ifNotExists);
    }
    List<ColumnDefinition> columns = new ArrayList<>();
    tokens.expect("(");
    do {
      refuse("constraint", "unique", "check", "foreign", "like");
      if (acceptPrimaryKey()) {
        primaryKey.addAll(tokens.inParentheses(() -> tokens.commaList(tokens::name)));
      } else {
        columns.add(column());
      }
    } while (tokens.accept(","));
    tokens.expect(")");
    options();
    return new Statement.CreateTable(text, name, ifNotExists, columns, List.copyOf(primaryKey));
  }

  private Statement createTableAs(OwnName name, boolean ifNotExists) {
    List<Name> columns = queries.columnNames();
    options();
    tokens.expect("as");
    refuse("execute");
    Statement.Select query = new Statement.Select(text, queries.query(), parameterCount());
    boolean withData = tokens.accept("with", "data") || !tokens.accept("with", "no", "data");
    return new Statement.CreateTableAs(name, ifNotExists, columns, query, withData);
  }

  private void options() {
    refuse("inherits", "partition", "using", "with", "tablespace");
    if (!tokens.accept("on", "commit", "preserve", "rows") && tokens.sees("on", "commit")) {
      throw tokens.unsupported("ON COMMIT " + tokens.peek(2).text().toUpperCase(Locale.ROOT));
    }
  }

  private Statement truncate() {
    tokens.accept("table");
    List<Statement.Delete> tables =
        tokens.commaList(
            () -> {
              tokens.accept("only");
              OwnName table = OwnName.parse(tokens);
              return new Statement.Delete(table, table.name(), null, text, 0);
            });
    // These change nothing, as a local table has no sequences and no foreign keys.
    if (tokens.acceptAny("restart", "continue").isPresent()) {
      tokens.expect("identity");
    }
    tokens.acceptAny("cascade", "restrict");
    return new Statement.Truncate(tables);
  }

  private ColumnDefinition column() {
    Name name = tokens.name();
    refuse("serial", "bigserial", "smallserial");
    TypeName type = new TypeParser(tokens).knownType();
    boolean notNull = false;
    Expression defaultValue = null;
    String defaultSql = null;
    while (true) {
      refuse("constraint", "unique", "check", "references", "generated", "collate");
      if (tokens.accept("not", "null")) {
        notNull = true;
      } else if (acceptPrimaryKey()) {
        primaryKey.add(name);
      } else if (tokens.accept("default")) {
        int start = tokens.at();
        defaultValue = queries.expressions().expression(ExpressionParser.Level.OTHER);
        requireSelfContained(defaultValue);
        defaultSql = tokens.textFrom(start);
      } else if (!tokens.accept("null")) {
        return new ColumnDefinition(name, type, notNull, defaultValue, defaultSql);
      }
    }
  }

  private void requireSelfContained(Expression value) {
    if (value instanceof Expression.Subquery || value instanceof Expression.Parameter) {
      throw text.error(
          ErrorCode.UNSUPPORTED, value.at(), "A DEFAULT cannot hold a sub-query or a parameter.");
    }
    value.children().forEach(this::requireSelfContained);
  }

  private boolean acceptPrimaryKey() {
    if (tokens.sees("primary", "key") && !primaryKey.isEmpty()) {
      throw tokens.error(ErrorCode.SYNTAX, "A table has only one primary key.");
    }
    return tokens.accept("primary", "key");
  }

  private Statement insert() {
    OwnName table = OwnName.parse(tokens);
    Name alias = tokens.accept("as") ? tokens.name() : table.name();
    List<Name> columns = tokens.seesQuery() ? List.of() : queries.columnNames();
    if (tokens.sees("default", "values")) {
      throw tokens.unsupported("DEFAULT VALUES");
    }
    refuse("overriding");
    Query rows = queries.query();
    Statement.OnConflict onConflict = tokens.sees("on", "conflict") ? onConflict(alias) : null;
    refuse("returning");
    return new Statement.Insert(table, columns, rows, onConflict, text, parameterCount());
  }

  private Statement.OnConflict onConflict(Name alias) {
    int at = tokens.at();
    tokens.expect("on", "conflict");
    Name constraint = tokens.accept("on", "constraint") ? tokens.name() : null;
    List<Name> key =
        constraint == null && tokens.sees("(")
            ? tokens.inParentheses(() -> tokens.commaList(this::keyColumn))
            : List.of();
    if (tokens.sees("where")) {
      throw tokens.unsupported("A condition on the columns of ON CONFLICT");
    } else if (tokens.accept("do", "nothing")) {
      return new Statement.OnConflict(alias, key, constraint, List.of(), null, at);
    } else if (constraint == null && key.isEmpty()) {
      throw tokens.unexpected("DO NOTHING, or the key's columns and then DO UPDATE");
    }
    tokens.expect("do", "update", "set");
    return new Statement.OnConflict(
        alias, key, constraint, tokens.commaList(this::assignment), where(), at);
  }

  private Name keyColumn() {
    if (!tokens.peek(1).is(",") && !tokens.peek(1).is(")")) {
      throw tokens.unsupported("An expression or a collation in ON CONFLICT");
    }
    return tokens.name();
  }

  private Statement update() {
    OwnName table = OwnName.parse(tokens);
    Name alias = tokens.sees("set") ? table.name() : alias(table.name());
    tokens.expect("set");
    List<Assignment> assignments = tokens.commaList(this::assignment);
    refuse("from");
    Expression where = where();
    return new Statement.Update(table, alias, assignments, where, text, parameterCount());
  }

  private Assignment assignment() {
    if (tokens.sees("(")) {
      throw tokens.unsupported("Setting several columns in parentheses");
    }
    Name column = tokens.name();
    tokens.expect("=");
    return new Assignment(column, queries.expressions().expression());
  }

  private Statement delete() {
    OwnName table = OwnName.parse(tokens);
    Name alias = alias(table.name());
    refuse("using");
    Expression where = where();
    return new Statement.Delete(table, alias, where, text, parameterCount());
  }

  private Name alias(Name table) {
    return tokens.accept("as") || tokens.seesName() ? tokens.name() : table;
  }

  private @Nullable Expression where() {
    if (tokens.sees("where", "current", "of")) {
      throw tokens.unsupported("WHERE CURRENT OF");
    }
    Expression where = tokens.accept("where") ? queries.expressions().expression() : null;
    refuse("returning");
    return where;
  }

  private int parameterCount() {
    return queries.expressions().parameterCount();
  }

  private void refuse(String... keywords) {
    for (String keyword : keywords) {
      if (tokens.sees(keyword)) {
        throw tokens.unsupported("For a local table, " + keyword.toUpperCase(Locale.ROOT));
      }
    }
  }
}
