package io.accio.parse;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import io.accio.parse.CursorStatement.Direction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses DECLARE, FETCH, MOVE and CLOSE.
 *
 * @param body parses a statement of any kind
 */
record CursorParser(Tokens tokens, Supplier<Statement> body) {
  private static final String FORWARD_ONLY =
      "A cursor only moves forward. Declare it again to start over.";

  /** Null if no such statement starts here. */
  @Nullable Statement statement() {
    if (tokens.accept("declare")) {
      return declare();
    } else if (tokens.accept("fetch")) {
      return fetch();
    } else if (tokens.accept("move")) {
      return new CursorStatement.Move(fetch());
    } else if (tokens.accept("close")) {
      return new CursorStatement.Close(tokens.accept("all") ? null : tokens.name());
    }
    return null;
  }

  private Statement declare() {
    Name name = tokens.name();
    boolean binary = false;
    while (!tokens.accept("cursor")) {
      if (tokens.sees("scroll")) {
        throw tokens.unsupported("DECLARE … SCROLL").withHint(FORWARD_ONLY);
      } else if (tokens.accept("binary")) {
        binary = true;
      } else if (!tokens.accept("no", "scroll")
          && tokens.acceptAny("insensitive", "asensitive").isEmpty()) {
        throw tokens.unexpected("CURSOR");
      }
    }
    boolean hold = !tokens.accept("without", "hold") && tokens.accept("with", "hold");
    tokens.expect("for");
    if (!tokens.seesQuery() && !tokens.sees("subscribe")) {
      throw tokens.unexpected("a query or SUBSCRIBE");
    }
    return new CursorStatement.Declare(name, binary, hold, body.get());
  }

  private CursorStatement.Fetch fetch() {
    if (tokens.peek(1).is(";") || tokens.peek(1).type() == Token.Type.END) {
      return from(Direction.FORWARD, 1);
    } else if (Stream.of("backward", "prior", "last").anyMatch(tokens::sees)) {
      throw tokens
          .unsupported(Ascii.toUpperCase(tokens.peek(-1).text() + " " + tokens.peek().text()))
          .withHint(FORWARD_ONLY);
    } else if (tokens.accept("first")) {
      return from(Direction.ABSOLUTE, 1);
    } else if (tokens.accept("absolute")) {
      return from(Direction.ABSOLUTE, count());
    } else if (tokens.accept("relative")) {
      return from(Direction.RELATIVE, count());
    } else if (tokens.accept("next")) {
      return from(Direction.FORWARD, 1);
    }
    tokens.accept("forward");
    if (tokens.accept("all")) {
      return from(Direction.FORWARD, Long.MAX_VALUE);
    }
    boolean counted =
        tokens.peek().type() == Token.Type.NUMBER || tokens.sees("-") || tokens.sees("+");
    return from(Direction.FORWARD, counted ? count() : 1);
  }

  private CursorStatement.Fetch from(Direction direction, long count) {
    tokens.acceptAny("from", "in");
    return new CursorStatement.Fetch(tokens.name(), direction, count);
  }

  private long count() {
    if (tokens.sees("-")) {
      throw tokens.unsupported("A negative count of rows").withHint(FORWARD_ONLY);
    }
    tokens.accept("+");
    Long count =
        tokens.peek().type() == Token.Type.NUMBER ? Longs.tryParse(tokens.peek().text()) : null;
    if (count == null) {
      throw tokens.unexpected("a whole number of rows");
    }
    tokens.take();
    return count;
  }
}
