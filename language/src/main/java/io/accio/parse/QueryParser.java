package io.accio.parse;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Expression.Literal;
import io.accio.parse.Expression.Star;
import io.accio.parse.ExpressionParser.Level;
import io.accio.parse.Query.Body;
import io.accio.parse.Query.Bound;
import io.accio.parse.Query.Item;
import io.accio.parse.Query.Order;
import io.accio.parse.Query.WindowSpec;
import io.accio.types.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a query and its clauses. */
final class QueryParser {
  private static final String NO_INDEXES =
      "A local table has no index but its primary key. Have your tool make none, as index=False does in pandas.";
  static final String HOW_TO_LIST =
      "In a session, SHOW TABLES lists the tables, and DESCRIBE source.table their columns.";

  private static final int MAX_LENGTH = 4 << 20;
  private static final List<String> AFTER_SELECT_LIST =
      List.of(
          "from", "where", "group", "having", "union", "intersect", "except", "limit", ")", ";");
  private static final Set<String> OTHER_STATEMENTS =
      Set.of(
          "insert",
          "update",
          "delete",
          "merge",
          "create",
          "alter",
          "drop",
          "truncate",
          "grant",
          "revoke",
          "copy",
          "call",
          "do",
          "set",
          "begin",
          "commit",
          "rollback",
          "vacuum",
          "analyze",
          "attach",
          "install",
          "load",
          "pragma",
          "refresh",
          "analyse",
          "checkpoint",
          "close",
          "cluster",
          "comment",
          "declare",
          "fetch",
          "import",
          "listen",
          "lock",
          "move",
          "notify",
          "reassign",
          "reindex",
          "release",
          "savepoint",
          "security",
          "unlisten");

  /** The words of a statement's name that another follows. */
  private static final Set<String> LEADING_WORDS =
      Set.of("create", "alter", "drop", "or", "replace", "unique", "foreign");

  private final Tokens tokens;
  private @Nullable ExpressionParser expressions;
  private List<TypeName> parameterTypes = List.of();

  QueryParser(Tokens tokens) {
    this.tokens = tokens;
  }

  static Tokens tokens(String sql, SqlFlavor flavor) {
    requireShort(sql);
    return new Tokens(new QueryText(sql), flavor);
  }

  static void requireShort(String sql) {
    if (sql.length() > MAX_LENGTH || sql.getBytes(StandardCharsets.UTF_8).length > MAX_LENGTH) {
      throw new AccioException(
          ErrorCode.TOO_LARGE, "The query is longer than 4 MiB, the most that Accio takes.");
    }
  }

  ExpressionParser expressions() {
    if (expressions == null) {
      expressions = new ExpressionParser(tokens, this);
    }
    return expressions;
  }

  /** Gives the first parameters their types, as PREPARE does. The unknown type leaves one open. */
  void declareParameters(List<TypeName> types) {
    parameterTypes = types;
  }

  Expression parameter(int index, int at) {
    Expression parameter = new Expression.Parameter(index, at);
    return index < parameterTypes.size()
            && !parameterTypes.get(index).type().equals(SqlType.UNKNOWN)
        ? new Expression.Cast(parameter, parameterTypes.get(index), at)
        : parameter;
  }

  Query parenthesized() {
    return tokens.inParentheses(() -> tokens.nested(this::query));
  }

  List<Order> orderBy() {
    return tokens.accept("order", "by") ? tokens.commaList(this::order) : List.of();
  }

  List<Name> columnNames() {
    return tokens.sees("(")
        ? tokens.inParentheses(() -> tokens.commaList(tokens::name))
        : List.of();
  }

  WindowSpec window() {
    tokens.expect("(");
    boolean named =
        tokens.seesName()
            && Stream.of("partition", "rows", "range", "groups").noneMatch(tokens::sees);
    Name base = named ? tokens.name() : null;
    List<Expression> partition =
        tokens.accept("partition", "by") ? expressions().list() : List.of();
    WindowSpec window = new WindowSpec(base, partition, orderBy(), frame());
    tokens.expect(")");
    return window;
  }

  Query query() {
    List<Query.With> with = List.of();
    boolean recursive = false;
    if (tokens.accept("with")) {
      recursive = tokens.accept("recursive");
      with = tokens.commaList(this::with);
    }
    Query inner = setOperation(this::intersection, "union", "except");
    List<Order> order = orderBy();
    Expression offset = offset();
    Expression limit = null;
    boolean withTies = false;
    if (tokens.accept("limit")) {
      limit = tokens.accept("all") ? null : expressions().expression();
      if (tokens.sees(",")) {
        throw tokens.unexpected("LIMIT count OFFSET start, with no comma");
      }
    } else if (tokens.accept("fetch", "first") || tokens.accept("fetch", "next")) {
      boolean one = tokens.sees("row") || tokens.sees("rows");
      limit =
          one
              ? new Literal(SqlType.INTEGER, "1", tokens.at())
              : expressions().expression(Level.SIGN);
      if (!tokens.accept("row")) {
        tokens.expect("rows");
      }
      withTies = !order.isEmpty() && tokens.accept("with", "ties");
      if (!withTies) {
        tokens.expect("only");
      }
    }
    offset = offset == null ? offset() : offset;
    if (tokens.sees("for")) {
      throw tokens.unsupported("Locking rows with FOR UPDATE or FOR SHARE");
    }
    Body body = inner.isPlain() ? inner.body() : new Query.Nested(inner);
    return new Query(with, recursive, body, order, limit, offset, withTies);
  }

  private @Nullable Expression offset() {
    if (!tokens.accept("offset")) {
      return null;
    }
    Expression offset = expressions().expression();
    tokens.accept(tokens.sees("row") ? "row" : "rows");
    return offset;
  }

  private Query.With with() {
    Name name = tokens.name();
    List<Name> columns = columnNames();
    tokens.expect("as");
    boolean inline = tokens.accept("not", "materialized");
    tokens.accept("materialized");
    Query query = parenthesized();
    if (tokens.sees("search") || tokens.sees("cycle")) {
      throw tokens.unsupported("SEARCH or CYCLE after a WITH query");
    }
    return new Query.With(name, columns, inline, query);
  }

  private Query intersection() {
    return setOperation(this::operand, "intersect");
  }

  private Query setOperation(Supplier<Query> operand, String... names) {
    List<Query> operands = new ArrayList<>(List.of(operand.get()));
    Query.SetOperation operation = null;
    int chained = 0;
    while (Stream.of(names).anyMatch(tokens::sees)) {
      Token name = tokens.take();
      boolean all = tokens.acceptAny("all", "distinct").equals(Optional.of("all"));
      if (operation != null && (!operation.name().equals(name.text()) || operation.all() != all)) {
        tokens.checkDepth(++chained);
        operands = new ArrayList<>(List.of(Query.of(operation)));
      }
      operands.add(operand.get());
      operation = new Query.SetOperation(name.text(), all, operands, name.start());
    }
    return operation == null ? operands.get(0) : Query.of(operation);
  }

  private Query operand() {
    int at = tokens.at();
    if (tokens.sees("(")) {
      return parenthesized();
    } else if (tokens.accept("values")) {
      return Query.of(
          new Query.Values(tokens.commaList(() -> tokens.inParentheses(expressions()::list)), at));
    } else if (tokens.accept("table")) {
      List<Item> everything = List.of(new Item(new Star(List.of(), at), null));
      List<From> table = List.of(new FromParser(tokens, this).tableName());
      tokens.accept("*");
      return Query.of(
          new Query.Select(false, List.of(), everything, table, null, null, null, Map.of(), at));
    } else if (tokens.sees("explain")) {
      throw tokens
          .error(ErrorCode.UNSUPPORTED, "EXPLAIN can only start a statement that is run.")
          .withHint("Leave it out here.");
    } else if (Stream.of("show", "describe", "desc").anyMatch(tokens::sees)) {
      String statement = tokens.peek().text().toUpperCase(Locale.ROOT);
      throw tokens.error(
          ErrorCode.UNSUPPORTED,
          statement + " is not supported in this form or place. " + HOW_TO_LIST);
    } else if (OTHER_STATEMENTS.stream().anyMatch(tokens::sees)) {
      String statement = statementName();
      throw tokens
          .error(
              ErrorCode.UNSUPPORTED,
              statement
                  + " is not supported in this form or place. Accio runs queries, and changes only its"
                  + " own views, replicas and local tables.")
          .withHint(statement.endsWith(" INDEX") ? NO_INDEXES : "");
    }
    tokens.expect("select");
    return Query.of(select(at));
  }

  /** Such as VACUUM or CREATE UNIQUE INDEX. */
  private String statementName() {
    List<String> words = new ArrayList<>(List.of(tokens.peek().text()));
    while (LEADING_WORDS.contains(words.get(words.size() - 1))
        && tokens.peek(words.size()).type() == Token.Type.WORD
        && words.size() < 5) {
      words.add(tokens.peek(words.size()).text());
    }
    return String.join(" ", words).toUpperCase(Locale.ROOT);
  }

  private Query.Select select(int at) {
    boolean distinct = tokens.acceptAny("distinct", "all").equals(Optional.of("distinct"));
    List<Expression> on =
        distinct && tokens.accept("on") ? tokens.inParentheses(expressions()::list) : List.of();
    boolean noColumns =
        !distinct
            && (tokens.peek().type() == Token.Type.END
                || AFTER_SELECT_LIST.stream().anyMatch(tokens::sees));
    List<Item> items = noColumns ? List.of() : tokens.commaList(this::item);
    if (tokens.sees("into")) {
      throw tokens.unsupported("SELECT INTO");
    }
    List<From> from = tokens.accept("from") ? new FromParser(tokens, this).list() : List.of();
    Expression where = tokens.accept("where") ? expressions().expression() : null;
    List<List<Expression>> groups =
        tokens.accept("group", "by") ? new GroupingParser(tokens, expressions()).sets() : null;
    Expression having = tokens.accept("having") ? expressions().expression() : null;
    Map<String, WindowSpec> windows = new LinkedHashMap<>();
    if (tokens.accept("window")) {
      do {
        String name = tokens.name().text();
        if (windows.containsKey(name)) {
          throw tokens.error(ErrorCode.WINDOWING, "The window " + name + " is already defined.");
        }
        tokens.expect("as");
        windows.put(name, window());
      } while (tokens.accept(","));
    }
    return new Query.Select(distinct, on, items, from, where, groups, having, windows, at);
  }

  private Item item() {
    Expression expression =
        tokens.accept("*")
            ? new Star(List.of(), tokens.peek(-1).start())
            : expressions().expression();
    return new Item(expression, tokens.accept("as") || tokens.seesName() ? tokens.label() : null);
  }

  private Order order() {
    Expression expression = expressions().expression();
    boolean descending = descending();
    boolean nullsFirst =
        tokens.accept("nulls", "first") || (!tokens.accept("nulls", "last") && descending);
    return new Order(expression, descending, nullsFirst);
  }

  private boolean descending() {
    if (!tokens.accept("using")) {
      return tokens.acceptAny("asc", "desc").equals(Optional.of("desc"));
    }
    return tokens
        .acceptAny("<", ">")
        .orElseThrow(() -> tokens.unsupported("ORDER BY … USING an operator other than < and >"))
        .equals(">");
  }

  private Query.@Nullable Frame frame() {
    int at = tokens.at();
    Optional<String> unit = tokens.acceptAny("rows", "range", "groups");
    if (unit.isEmpty()) {
      return null;
    }
    boolean between = tokens.accept("between");
    Bound start = bound();
    Bound end = new Bound(null, "CURRENT ROW");
    if (between) {
      tokens.expect("and");
      end = bound();
    }
    String exclusion = null;
    if (tokens.accept("exclude") && !tokens.accept("no", "others")) {
      exclusion = tokens.accept("current", "row") ? "CURRENT ROW" : keyword("group", "ties");
    }
    return new Query.Frame(unit.get().toUpperCase(Locale.ROOT), start, end, exclusion, at);
  }

  private Bound bound() {
    if (tokens.accept("current", "row")) {
      return new Bound(null, "CURRENT ROW");
    } else if (tokens.accept("unbounded")) {
      return new Bound(null, "UNBOUNDED " + keyword("preceding", "following"));
    }
    return new Bound(
        tokens.nested(() -> expressions().expression(Level.OTHER)),
        keyword("preceding", "following"));
  }

  private String keyword(String... choices) {
    return tokens
        .acceptAny(choices)
        .orElseThrow(() -> tokens.unexpected(String.join(" or ", choices)))
        .toUpperCase(Locale.ROOT);
  }
}
