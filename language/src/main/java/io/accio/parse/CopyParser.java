package io.accio.parse;

import io.accio.config.ErrorCode;
import io.accio.parse.Copy.Option;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses COPY, with its options in parentheses or in the words of PostgreSQL before 9.0. */
final class CopyParser {
  private final QueryText text;
  private final Tokens tokens;
  private final QueryParser queries;
  private final Supplier<Statement> statement;
  private final List<Option> options = new ArrayList<>();

  CopyParser(QueryText text, Tokens tokens, QueryParser queries, Supplier<Statement> statement) {
    this.text = text;
    this.tokens = tokens;
    this.queries = queries;
    this.statement = statement;
  }

  @Nullable Statement statement() {
    if (!tokens.accept("copy")) {
      return null;
    } else if (tokens.sees("(")) {
      Statement query = tokens.inParentheses(this::query);
      tokens.expect("to");
      return new Copy.To(query, List.of(), clientAndOptions("TO STDOUT"), text);
    } else if (tokens.sees("binary") && !tokens.peek(1).is(".")) {
      options.add(option("format", "binary", tokens.take().start()));
    }
    int start = tokens.mark();
    From.TableName table = new FromParser(tokens, queries).tableName();
    List<Name> columns = columns();
    if (tokens.accept("from")) {
      return from(start, columns);
    }
    tokens.expect("to");
    return new Copy.To(select(table, columns), columns, clientAndOptions("TO STDOUT"), text);
  }

  private Statement from(int startOfTable, List<Name> columns) {
    List<Option> all = clientAndOptions("FROM STDIN");
    if (tokens.sees("where")) {
      throw tokens
          .unsupported("WHERE in COPY FROM")
          .withHint("Copy into a temporary table, and INSERT the rows that you want from there.");
    }
    int end = tokens.mark();
    tokens.reset(startOfTable);
    OwnName table = OwnName.parse(tokens);
    tokens.reset(end);
    return new Copy.From(table, columns, all, text);
  }

  private Statement query() {
    if (tokens.sees("subscribe")) {
      return statement.get();
    }
    int at = tokens.at();
    Query query = queries.query();
    if (queries.expressions().parameterCount() > 0) {
      throw text.error(ErrorCode.UNSUPPORTED, at, "Parameters are not supported in COPY.");
    }
    return new Statement.Select(text, query, 0);
  }

  private List<Name> columns() {
    List<Name> columns = queries.columnNames();
    Set<String> seen = new HashSet<>();
    for (Name column : columns) {
      if (!seen.add(column.text())) {
        throw text.error(
            ErrorCode.DUPLICATE_COLUMN, column.at(), "The column " + column + " is named twice.");
      }
    }
    return columns;
  }

  /** A column's name is qualified, or that of the table would give its whole row. */
  private Statement.Select select(From.TableName table, List<Name> columns) {
    Name own = table.parts().get(table.parts().size() - 1);
    List<Expression> items =
        columns.isEmpty()
            ? List.of(new Expression.Star(List.of(), own.at()))
            : columns.stream()
                .<Expression>map(name -> new Expression.ColumnName(List.of(own, name), name.at()))
                .toList();
    return new Statement.Select(text, Query.select(items, List.of(table), null), 0);
  }

  private List<Option> clientAndOptions(String client) {
    if (tokens.sees("program") || tokens.peek().type() == Token.Type.STRING) {
      throw tokens
          .unsupported("COPY with a " + (tokens.sees("program") ? "program" : "file"))
          .withHint("Use COPY " + client + ", as psql's \\copy does.");
    } else if (tokens.acceptAny("stdin", "stdout").isEmpty()) {
      throw tokens.unexpected("STDIN or STDOUT");
    }
    int at = tokens.at();
    if (tokens.accept("using", "delimiters") || tokens.accept("delimiters")) {
      options.add(option("delimiter", string(), at));
    }
    tokens.accept("with");
    if (tokens.sees("(")) {
      options.addAll(tokens.inParentheses(() -> tokens.commaList(this::option)));
    } else {
      for (Option next = oldOption(); next != null; next = oldOption()) {
        options.add(next);
      }
    }
    return List.copyOf(options);
  }

  private Option option() {
    Name name = tokens.label();
    if (tokens.sees("(") || tokens.sees("*")) {
      return tokens.sees("*")
          ? columnOption(name.text(), name.at())
          : tokens.inParentheses(() -> columnOption(name.text(), name.at()));
    }
    boolean hasValue =
        switch (tokens.peek().type()) {
          case WORD, QUOTED_NAME, STRING, NUMBER -> true;
          default -> false;
        };
    return option(name.text(), hasValue ? tokens.take().text() : null, name.at());
  }

  private @Nullable Option oldOption() {
    int at = tokens.at();
    String word = tokens.peek().text();
    if (tokens.acceptAny("binary", "csv").isPresent()) {
      return option("format", word, at);
    } else if (tokens.acceptAny("header", "freeze").isPresent()) {
      return option(word, null, at);
    } else if (tokens.acceptAny("delimiter", "null", "quote", "escape", "encoding").isPresent()) {
      tokens.accept("as");
      return option(word, string(), at);
    } else if (tokens.accept("force", "quote")) {
      return columnOption("force_quote", at);
    } else if (tokens.accept("force", "not", "null")) {
      return columnOption("force_not_null", at);
    }
    return tokens.accept("force", "null") ? columnOption("force_null", at) : null;
  }

  private Option columnOption(String name, int at) {
    boolean all = tokens.accept("*");
    return new Option(name, null, all ? List.of() : tokens.commaList(this::column), all, at);
  }

  private Name column() {
    int at = tokens.at();
    return tokens.peek().type() == Token.Type.STRING ? new Name(string(), true, at) : tokens.name();
  }

  private String string() {
    if (tokens.peek().type() != Token.Type.STRING) {
      throw tokens.unexpected("a string");
    }
    return tokens.take().text();
  }

  private static Option option(String name, @Nullable String value, int at) {
    return new Option(name, value, List.of(), false, at);
  }
}
