package io.accio.parse;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses PREPARE, EXECUTE, DEALLOCATE, DISCARD and UNLISTEN.
 *
 * @param body parses a statement of any kind
 */
record PreparedParser(
    QueryText text, Tokens tokens, QueryParser queries, Supplier<Statement> body) {
  /** Null if no such statement starts here. */
  @Nullable Statement statement() {
    if (tokens.accept("prepare")) {
      return prepare();
    } else if (tokens.accept("execute")) {
      return execute();
    } else if (tokens.accept("deallocate")) {
      tokens.accept("prepare");
      return new Statement.Deallocate(tokens.accept("all") ? null : tokens.name());
    } else if (tokens.accept("unlisten")) {
      if (!tokens.accept("*")) {
        tokens.name();
      }
      return new Statement.Unlisten();
    } else if (tokens.accept("discard")) {
      String what =
          tokens
              .acceptAny("all", "temp", "temporary", "plans", "sequences")
              .orElseThrow(() -> tokens.unexpected("ALL, TEMP, PLANS or SEQUENCES"));
      return what.equals("temporary")
          ? Statement.Discard.TEMP
          : Statement.Discard.valueOf(Ascii.toUpperCase(what));
    }
    return null;
  }

  /** What follows the word EXECUTE. */
  Statement.Execute execute() {
    Name name = tokens.name();
    List<Expression> arguments =
        tokens.sees("(") ? tokens.inParentheses(queries.expressions()::list) : List.of();
    return new Statement.Execute(name, arguments, text, queries.expressions().parameterCount());
  }

  private Statement prepare() {
    if (tokens.sees("transaction") && tokens.peek(1).type() == Token.Type.STRING) {
      throw tokens.unsupported("PREPARE TRANSACTION");
    }
    Name name = tokens.name();
    List<TypeName> types =
        tokens.sees("(") ? tokens.inParentheses(() -> tokens.commaList(this::type)) : List.of();
    tokens.expect("as");
    if (!tokens.seesQuery()
        && Stream.of("insert", "update", "delete", "merge").noneMatch(tokens::sees)) {
      throw tokens.unexpected("a query, INSERT, UPDATE or DELETE");
    }
    queries.declareParameters(types);
    return new Statement.Prepare(name, types, body.get());
  }

  private TypeName type() {
    return TypeName.ofParameter(new TypeParser(tokens).knownType().type());
  }
}
