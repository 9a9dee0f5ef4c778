package io.accio.parse;

import com.google.common.base.Ascii;
import io.accio.config.AccioException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the statements that start, change and end a transaction. */
record TransactionParser(Tokens tokens) {
  private static final List<String> LEVELS =
      List.of("read uncommitted", "read committed", "repeatable read", "serializable");

  /** Null if no such statement starts here. */
  @Nullable Statement statement() {
    if (tokens.accept("start", "transaction")) {
      return new TransactionControl.Begin("START TRANSACTION", modes(true));
    } else if (tokens.accept("begin")) {
      tokens.acceptAny("work", "transaction");
      return new TransactionControl.Begin("BEGIN", modes(true));
    } else if (tokens.accept("savepoint")) {
      return new TransactionControl.Savepoint(tokens.name());
    } else if (tokens.accept("release")) {
      return new TransactionControl.Release(savepoint());
    } else if (!tokens.peek(2).is(".")
        && (tokens.accept("set", "transaction")
            || tokens.accept("set", "local", "transaction")
            || tokens.accept("set", "session", "transaction"))) {
      return setModes(true);
    } else if (tokens.accept("set", "session", "characteristics")) {
      tokens.expect("as", "transaction");
      return setModes(false);
    }
    return tokens.acceptAny("commit", "end", "rollback", "abort").map(this::end).orElse(null);
  }

  private Statement end(String word) {
    if (tokens.sees("prepared")) {
      throw tokens.unsupported(Ascii.toUpperCase(word) + " PREPARED");
    }
    tokens.acceptAny("work", "transaction");
    if (word.equals("rollback") && tokens.accept("to")) {
      return new TransactionControl.RollbackTo(savepoint());
    }
    boolean chain = !tokens.accept("and", "no", "chain") && tokens.accept("and", "chain");
    return new TransactionControl.End(word.equals("commit") || word.equals("end"), chain);
  }

  private Name savepoint() {
    Name first = tokens.name();
    return first.text().equals("savepoint") && tokens.seesName() ? tokens.name() : first;
  }

  private Statement setModes(boolean local) {
    if (tokens.sees("snapshot")) {
      throw tokens.unsupported("SET TRANSACTION SNAPSHOT");
    } else if (!seesMode()) {
      throw expectedMode();
    }
    return new TransactionControl.SetModes(modes(local));
  }

  private List<Statement.Set> modes(boolean local) {
    List<Statement.Set> modes = new ArrayList<>();
    while (seesMode() || (!modes.isEmpty() && tokens.accept(","))) {
      int at = tokens.at();
      Map.Entry<String, String> mode = mode();
      String setting = (local ? "transaction_" : "default_transaction_") + mode.getKey();
      modes.add(new Statement.Set(new Name(setting, false, at), List.of(mode.getValue()), local));
    }
    return modes;
  }

  private boolean seesMode() {
    return Stream.of("isolation", "read", "deferrable", "not").anyMatch(tokens::sees);
  }

  private Map.Entry<String, String> mode() {
    if (tokens.accept("isolation", "level")) {
      return Map.entry(
          "isolation",
          LEVELS.stream()
              .filter(level -> tokens.accept(level.split(" ")))
              .findFirst()
              .orElseThrow(() -> tokens.unexpected("READ COMMITTED or REPEATABLE READ")));
    } else if (tokens.accept("read", "only")) {
      return Map.entry("read_only", "on");
    } else if (tokens.accept("read", "write")) {
      return Map.entry("read_only", "off");
    } else if (tokens.accept("deferrable")) {
      return Map.entry("deferrable", "on");
    } else if (tokens.accept("not", "deferrable")) {
      return Map.entry("deferrable", "off");
    }
    throw expectedMode();
  }

  private AccioException expectedMode() {
    return tokens.unexpected("ISOLATION LEVEL, READ ONLY or READ WRITE");
  }
}
