package io.accio.store;

import com.google.errorprone.annotations.FormatMethod;
import io.accio.config.AccioException;
import io.accio.executor.LocalErrors;
import io.accio.executor.MemoryLimitException;
import io.accio.store.delta.StatementRunner;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** A session in DuckDB, whose errors are ours. Users' text goes only through {@link #bind}. */
public final class StoreConnection implements AutoCloseable {
  private final StatementRunner statements;
  private volatile DuckDBConnection jdbc;

  StoreConnection(DuckDBConnection jdbc) {
    this.jdbc = jdbc;
    this.statements = new StatementRunner(jdbc);
  }

  public DuckDBConnection jdbc() {
    return jdbc;
  }

  public StatementRunner statements() {
    return statements;
  }

  /** Runs a statement, and tells how many rows it changed. */
  @FormatMethod
  public long run(String format, Object... arguments) {
    try {
      return statements.once(String.format(Locale.ROOT, format, arguments));
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  /** The first value of a query; 0 if that is NULL or there is none. */
  @FormatMethod
  public long number(String format, Object... arguments) {
    return rows(format, arguments).stream()
        .findFirst()
        .map(row -> row.get(0))
        .map(Long::parseLong)
        .orElse(0L);
  }

  /** The few rows of a query, as DuckDB's text. */
  @FormatMethod
  public List<List<@Nullable String>> rows(String format, Object... arguments) {
    try (Statement statement = jdbc.createStatement();
        ResultSet result = statement.executeQuery(String.format(Locale.ROOT, format, arguments))) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  /**
   * Runs a statement that neither joins nor seeks among many rows, and tells how many it changed.
   * Its plan is kept for the next time.
   */
  public long bind(String sql, Object... values) {
    try {
      return statements.simple(sql, values);
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  /** Readies a transaction for its commit. */
  void finish() {
    try {
      statements.finish();
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  void rollBack() {
    run("ROLLBACK");
    try {
      statements.rolledBack();
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  /** Ends the transaction, if a failure has left one, and forgets the plans. */
  void reset() {
    try {
      run("ROLLBACK");
    } catch (MemoryLimitException stillOpen) {
      throw stillOpen;
    } catch (AccioException ignored) {
      // There was none.
    }
    try {
      statements.rolledBack();
      statements.close();
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  /** Takes over another's session, and closes its own with its temporary tables. */
  void moveTo(StoreConnection other) {
    try (DuckDBConnection unused = jdbc) {
      jdbc = other.jdbc;
      statements.moveTo(jdbc);
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  /** Rolls back what has not been committed, and drops the temporary tables. */
  @Override
  public void close() {
    try (DuckDBConnection unused = jdbc) {
      statements.close();
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }
}
