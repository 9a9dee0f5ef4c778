package io.accio.parse;

import com.google.common.primitives.Longs;
import io.accio.config.ErrorCode;
import io.accio.parse.Statement.Kind;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Parses a statement of any kind. Queries, tables and replicas each have a parser beneath it. */
final class StatementParser {

  private final QueryText text;
  private final Tokens tokens;
  private final QueryParser queries;
  private final TableParser tables;
  private final PreparedParser prepared;

  private StatementParser(String sql, SqlFlavor flavor) {
    this.text = new QueryText(sql);
    this.tokens = QueryParser.tokens(sql, flavor);
    this.queries = new QueryParser(tokens);
    this.tables = new TableParser(text, tokens, queries);
    this.prepared = new PreparedParser(text, tokens, queries, this::statement);
  }

  /** Applies a rule that must take all of the text. */
  static <T> T whole(String sql, Function<StatementParser, T> rule) {
    return whole(sql, SqlFlavor.JDBC, rule);
  }

  static <T> T whole(String sql, SqlFlavor flavor, Function<StatementParser, T> rule) {
    StatementParser parser = new StatementParser(sql, flavor);
    T parsed = Query.withinStack(() -> rule.apply(parser));
    parser.end(flavor);
    return parsed;
  }

  Statement statement(SqlFlavor flavor, List<SqlType> declared) {
    if (flavor == SqlFlavor.POSTGRES) {
      while (tokens.sees(";")) {
        tokens.take();
      }
      if (tokens.peek().type() == Token.Type.END) {
        return new Statement.Empty();
      }
    }
    queries.declareParameters(declared.stream().map(TypeName::ofParameter).toList());
    return statement();
  }

  Statement statement() {
    if (tokens.seesQuery()) {
      return select();
    } else if (tokens.accept("create", "materialized", "view")) {
      return createView();
    } else if (seesCreateView()) {
      return createPlainView();
    } else if (tokens.accept("refresh", "materialized", "view")) {
      tokens.accept("concurrently");
      OwnName view = OwnName.parse(tokens);
      withData();
      return new Statement.RefreshView(view);
    } else if (tokens.accept("explain", "materialized", "view")) {
      return new Statement.ExplainView(OwnName.parse(tokens));
    } else if (tokens.accept("explain")) {
      return explain();
    } else if (tokens.accept("subscribe")) {
      tokens.accept("to");
      return new Statement.Subscribe(
          OwnName.parse(tokens),
          tokens.accept("after") ? epoch() : null,
          tokens.accept("with", "(", "progress", ")"));
    } else if (tokens.accept("drop", "materialized", "view")) {
      return drop(Kind.MATERIALIZED_VIEW);
    } else if (tokens.accept("drop", "view")) {
      return drop(Kind.VIEW);
    } else if (tokens.accept("alter", "materialized", "view")) {
      return rename(Kind.MATERIALIZED_VIEW);
    } else if (tokens.accept("alter", "view")) {
      return rename(Kind.VIEW);
    } else if (tokens.accept("alter", "table")) {
      return rename(Kind.TABLE);
    } else if (tokens.accept("drop", "table")) {
      return drop(Kind.TABLE);
    } else if (tokens.accept("show", "tables")) {
      List<Name> place = tokens.acceptAny("from", "in").isPresent() ? dottedName() : List.of();
      if (tokens.sees("like")) {
        throw tokens.unsupported("SHOW TABLES LIKE");
      }
      return new Statement.ShowTables(place);
    } else if (tokens.accept("show", "columns", "from")
        || tokens.acceptAny("describe", "desc").isPresent()) {
      if (tokens.seesQuery()) {
        throw tokens.unsupported("DESCRIBE of a query");
      }
      return new Statement.Describe(dottedName());
    } else if (seesOtherListing()) {
      throw tokens
          .unsupported("SHOW " + tokens.peek(1).text().toUpperCase(Locale.ROOT))
          .withHint(QueryParser.HOW_TO_LIST);
    }
    // For anything else, the query's parser says what it expected or does not support.
    return Optional.ofNullable(new TransactionParser(tokens).statement())
        .or(() -> Optional.ofNullable(new CursorParser(tokens, this::statement).statement()))
        .or(() -> Optional.ofNullable(new SettingParser(tokens).statement()))
        .or(
            () ->
                Optional.ofNullable(
                    new ReplicaParser(text, tokens, queries, this::clause).statement()))
        .or(() -> Optional.ofNullable(new RoleParser(tokens).statement()))
        .or(() -> Optional.ofNullable(new GrantParser(text, tokens).statement()))
        .or(() -> Optional.ofNullable(tables.statement()))
        .or(
            () ->
                Optional.ofNullable(
                    new CopyParser(text, tokens, queries, this::statement).statement()))
        .or(() -> Optional.ofNullable(prepared.statement()))
        .orElseGet(this::select);
  }

  Statement.Select select() {
    Query query = queries.query();
    return new Statement.Select(text, query, queries.expressions().parameterCount());
  }

  Statement.Clause clause() {
    int start = tokens.at();
    Expression expression = queries.expressions().expression();
    if (queries.expressions().parameterCount() > 0) {
      throw text.error(ErrorCode.UNSUPPORTED, start, "This statement takes no parameters.");
    }
    return new Statement.Clause(text, expression, writtenSince(start));
  }

  private String writtenSince(int start) {
    return text.sql().substring(start, tokens.peek(-1).end());
  }

  private void end(SqlFlavor flavor) {
    boolean ended = tokens.sees(";");
    while (tokens.sees(";")) {
      tokens.take();
    }
    if (tokens.peek().type() != Token.Type.END) {
      throw ended
          ? tokens.error(
              flavor == SqlFlavor.POSTGRES ? ErrorCode.SYNTAX : ErrorCode.UNSUPPORTED,
              "More than one statement at a time is not supported.")
          : tokens.unexpected("the end of the query");
    }
  }

  private Statement explain() {
    boolean analyze = false;
    if (tokens.sees("(") && !tokens.seesQuery()) {
      tokens.take();
      do {
        analyze = explainOption(analyze);
      } while (tokens.accept(","));
      tokens.expect(")");
    } else {
      analyze = acceptAnalyze();
      tokens.accept("verbose");
    }
    if (tokens.sees("explain")) {
      throw tokens.unexpected("a query");
    }
    return tokens.accept("execute")
        ? new Statement.ExplainExecute(analyze, prepared.execute())
        : new Statement.Explain(analyze, select());
  }

  /** Takes one option, and tells whether ANALYZE is on after it. */
  private boolean explainOption(boolean analyze) {
    if (acceptAnalyze()) {
      return switchedOn();
    }
    if (tokens.accept("verbose")) {
      switchedOn();
    } else if (!tokens.accept("format", "text")) {
      String name =
          tokens.sees("format") ? "format " + tokens.peek(1).text() : tokens.peek().text();
      throw tokens.peek().type() == Token.Type.WORD
          ? tokens.unsupported("EXPLAIN's option " + name.toUpperCase(Locale.ROOT))
          : tokens.unexpected("an option such as ANALYZE");
    }
    return analyze;
  }

  private boolean acceptAnalyze() {
    return tokens.acceptAny("analyze", "analyse").isPresent();
  }

  private boolean switchedOn() {
    return tokens.acceptAny("true", "on").isPresent() || tokens.acceptAny("false", "off").isEmpty();
  }

  private Statement createView() {
    boolean ifNotExists = tokens.accept("if", "not", "exists");
    OwnName name = viewName();
    List<Name> columns = queries.columnNames();
    String interval = tokens.accept("with") ? tokens.inParentheses(this::refreshInterval) : null;
    tokens.expect("as");
    int start = tokens.at();
    Statement.Select query = select();
    String querySql = writtenSince(start);
    withData();
    return new Statement.CreateView(name, ifNotExists, columns, interval, query, querySql);
  }

  private void withData() {
    if (tokens.sees("with", "no", "data")) {
      throw tokens.unsupported("WITH NO DATA");
    }
    tokens.accept("with", "data");
  }

  private boolean seesCreateView() {
    int ahead = 1;
    while (Stream.of("or", "replace", "temp", "temporary", "recursive")
        .anyMatch(tokens.peek(ahead)::is)) {
      ahead++;
    }
    return tokens.sees("create") && tokens.peek(ahead).is("view");
  }

  private Statement createPlainView() {
    tokens.expect("create");
    boolean replace = tokens.accept("or", "replace");
    if (!tokens.accept("view")) {
      throw tokens.unsupported(
          tokens.sees("recursive") ? "CREATE RECURSIVE VIEW" : "A temporary view");
    }
    if (tokens.sees("if", "not")) {
      throw tokens.unsupported("CREATE VIEW IF NOT EXISTS").withHint("Use CREATE OR REPLACE VIEW.");
    }
    OwnName name = viewName();
    List<Name> columns = queries.columnNames();
    if (tokens.sees("with")) {
      throw tokens.unsupported("An option of a view");
    }
    tokens.expect("as");
    int start = tokens.at();
    Statement.Select query = select();
    if (tokens.sees("with")) {
      throw tokens.unsupported("WITH CHECK OPTION");
    } else if (query.parameterCount() > 0) {
      throw text.error(ErrorCode.UNSUPPORTED, start, "A view cannot use parameters.");
    }
    return new Statement.CreatePlainView(name, replace, columns, query, writtenSince(start));
  }

  private OwnName viewName() {
    OwnName name = OwnName.parse(tokens);
    if (name.isTemporary()) {
      throw text.error(ErrorCode.UNSUPPORTED, name.at(), "A temporary view is not supported.");
    }
    return name;
  }

  private Statement rename(Kind kind) {
    boolean ifExists = tokens.accept("if", "exists");
    tokens.accept("only");
    OwnName name = OwnName.parse(tokens);
    if (tokens.accept("rename", "to")) {
      return new Statement.Rename(kind, name, ifExists, tokens.name());
    } else if (tokens.accept("owner", "to")) {
      return new AccessStatement.ChangeOwner(kind, name, ifExists, RoleParser.role(tokens));
    } else if (tokens.peek().type() != Token.Type.WORD) {
      throw tokens.unexpected("RENAME TO");
    }
    String action =
        tokens.sees("rename") ? "RENAME COLUMN" : tokens.peek().text().toUpperCase(Locale.ROOT);
    throw tokens
        .unsupported("ALTER " + kind + " … " + action)
        .withHint("ALTER has only RENAME TO and OWNER TO.");
  }

  private String refreshInterval() {
    if (!tokens.accept("refresh_interval", "=") || tokens.peek().type() != Token.Type.STRING) {
      throw tokens.unexpected("an option such as refresh_interval = '5 minutes'");
    }
    return tokens.take().text();
  }

  private Long epoch() {
    Long epoch =
        tokens.peek().type() == Token.Type.NUMBER ? Longs.tryParse(tokens.peek().text()) : null;
    if (epoch == null) {
      throw tokens.unexpected("an epoch, which is a whole number");
    }
    tokens.take();
    return epoch;
  }

  private Statement drop(Kind kind) {
    boolean ifExists = tokens.accept("if", "exists");
    List<OwnName> names = tokens.commaList(() -> OwnName.parse(tokens));
    boolean cascade = tokens.acceptAny("cascade", "restrict").equals(Optional.of("cascade"));
    return new Statement.Drop(kind, names, ifExists, cascade);
  }

  private List<Name> dottedName() {
    return ((From.TableName) new FromParser(tokens, queries).tableName()).parts();
  }

  /** MySQL's kin of SHOW TABLES. */
  private boolean seesOtherListing() {
    return tokens.sees("show")
        && Stream.of("databases", "schemas", "columns", "create", "full")
            .anyMatch(tokens.peek(1)::is);
  }
}
