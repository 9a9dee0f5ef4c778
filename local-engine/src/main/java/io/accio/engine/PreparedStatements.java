package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import io.accio.parse.Expression;
import io.accio.parse.Query;
import io.accio.parse.Statement;
import io.accio.parse.TypeName;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The statements that one session has named, with PREPARE or through the server's protocol. Each is
 * bound anew whenever it is run.
 */
public final class PreparedStatements {
  private static final int MAX_STATEMENTS = 10_000;
  private static final long MAX_CHARACTERS = 16 << 20;

  private final Map<String, Prepared> byName = new HashMap<>();
  private long characters;

  PreparedStatements() {}

  public synchronized void add(String name, Prepared statement) {
    if (byName.containsKey(name)) {
      throw new AccioException(
              ErrorCode.DUPLICATE_PREPARED, "There is already a prepared statement " + name + ".")
          .withHint("DEALLOCATE it first.");
    } else if (byName.size() >= MAX_STATEMENTS
        || characters + size(name, statement) > MAX_CHARACTERS) {
      throw new AccioException(
              ErrorCode.TOO_LARGE,
              "A session may keep at most %s prepared statements, of 16 MiB in all."
                  .formatted(MAX_STATEMENTS))
          .withHint("DEALLOCATE those that are no longer needed.");
    }
    byName.put(name, statement);
    characters += size(name, statement);
  }

  public synchronized Prepared get(String name) {
    return Optional.ofNullable(byName.get(name)).orElseThrow(() -> unknown(name));
  }

  /** Tells whether there was one. */
  public synchronized boolean remove(String name) {
    Prepared statement = byName.remove(name);
    characters -= statement == null ? 0 : size(name, statement);
    return statement != null;
  }

  synchronized Map<String, Prepared> all() {
    return new TreeMap<>(byName);
  }

  synchronized void clear() {
    byName.clear();
    characters = 0;
  }

  /** The statement that an EXECUTE stands for. Any other stands for itself. */
  Statement meaning(Statement statement) {
    if (statement instanceof Statement.ExplainExecute explain) {
      if (!(meaning(explain.query()) instanceof Statement.Select select)) {
        throw new AccioException(ErrorCode.UNSUPPORTED, "Only a query can be explained.");
      }
      return new Statement.Explain(explain.analyze(), select);
    } else if (!(statement instanceof Statement.Execute execute)) {
      return statement;
    } else {
      Statement named = get(execute.name().text()).statement();
      if (named instanceof Statement.Select || named instanceof Statement.Write) {
        return named;
      }
      throw new AccioException(
          ErrorCode.UNSUPPORTED, "EXECUTE runs only a query, INSERT, UPDATE or DELETE.");
    }
  }

  /**
   * For an EXECUTE, a query of one row that has each argument in its parameter's type. It has a
   * further column, as there may be no arguments.
   */
  Optional<Statement.Select> arguments(Statement statement) {
    if (statement instanceof Statement.ExplainExecute explain) {
      return arguments(explain.query());
    }
    if (!(statement instanceof Statement.Execute execute)) {
      return Optional.empty();
    }
    Prepared named = get(execute.name().text());
    if (named.parameterCount() != execute.arguments().size()) {
      throw execute
          .text()
          .error(
              ErrorCode.SYNTAX,
              execute.name().at(),
              "%s takes %s values, and was given %s."
                  .formatted(execute.name(), named.parameterCount(), execute.arguments().size()));
    }
    List<Expression> values = new ArrayList<>();
    for (Expression value : execute.arguments()) {
      values.add(
          named
              .declaredType(values.size())
              .<Expression>map(
                  type -> new Expression.Cast(value, TypeName.ofParameter(type), value.at()))
              .orElse(value));
    }
    values.add(new Expression.Literal(SqlType.BOOLEAN, "true", 0));
    return Optional.of(
        new Statement.Select(
            execute.text(), Query.select(values, List.of(), null), execute.parameterCount()));
  }

  /** The texts of the first so many arguments, from the answer to {@link #arguments}. */
  static List<@Nullable Object> values(QueryResult answer, int count) {
    try (answer) {
      Rows rows = answer.rows();
      List<@Nullable Object> values = new ArrayList<>();
      boolean found = rows.next();
      for (int i = 0; found && i < count; i++) {
        values.add(rows.text(i));
      }
      if (!found || rows.next()) {
        throw new AccioException(
            ErrorCode.UNSUPPORTED, "A function that gives rows is not supported in EXECUTE.");
      }
      return values;
    }
  }

  synchronized AccioException unknown(String name) {
    return new AccioException(
            ErrorCode.UNKNOWN_PREPARED, "There is no prepared statement " + name + ".")
        .withHint(Suggestions.didYouMean(name, byName.keySet()));
  }

  private static long size(String name, Prepared statement) {
    return (long) name.length() + statement.sql().length() + statement.parameterCount();
  }
}
