package io.accio.engine.meaning.random;

import com.google.common.io.Closer;
import io.accio.core.RewriteOptions;
import io.accio.engine.Accio;
import io.accio.engine.meaning.Answer;
import io.accio.workload.server.Database;
import io.accio.workload.server.WireReader;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Asks Accio through a server. Here an answer's names have their types' oids, and its rows in text
 * are followed by the same in binary.
 */
final class ServedAnswers implements AutoCloseable {
  private final Closer server = Closer.create();
  private final WireReader judge;
  private final WireReader accio;

  /**
   * @param serve starts a server, and has the closer stop it
   */
  ServedAnswers(
      Accio engine, Database reference, String setZone, BiFunction<Accio, Closer, Database> serve)
      throws SQLException {
    judge = new WireReader(reference, reference);
    accio = new WireReader(serve.apply(engine, server), reference);
    judge.execute(setZone + "; SET jit = off; SET statement_timeout = '2s'");
    accio.execute(setZone + "; SET max_staleness = '1 day'; SET statement_timeout = '10s'");
  }

  Answer expected(String sql) {
    return answer(judge, sql);
  }

  Answer actual(String sql, RewriteOptions options) {
    try {
      accio.execute("SET strategy = " + options.strategy().name());
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return answer(accio, sql);
  }

  @Override
  public void close() throws IOException, SQLException {
    try (server;
        judge) {
      accio.close();
    }
  }

  private static Answer answer(WireReader reader, String sql) {
    try {
      WireReader.Result result = reader.query(sql);
      List<List<String>> rows = new ArrayList<>(result.text());
      rows.addAll(result.binary());
      return new Answer(result.columns(), rows, null, null, null);
    } catch (SQLException e) {
      return new Answer(List.of(), List.of(), e.getMessage(), e.getSQLState(), null);
    }
  }
}
