package io.accio.cli;

import com.google.common.base.Throwables;
import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.SourceConfig;
import io.accio.core.Rewriter;
import io.accio.dialect.Checkup;
import io.accio.dialect.Finding;
import io.accio.engine.Amounts;
import io.accio.partition.Partitioners;
import io.accio.source.Source;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tries one source in the way that queries use it, and apart from the others' faults. */
final class SourceCheck {
  private static final String ADD_A_DRIVER = "Name a driver's jar in ACCIO_CLASSPATH.";

  private final List<Finding> findings = new ArrayList<>();

  private SourceCheck() {}

  static List<Finding> of(SourceConfig config) {
    SourceCheck check = new SourceCheck();
    try (Rewriter rewriter =
        Rewriter.open(new Configuration(List.of(config), LocalConfig.DEFAULT))) {
      check.examine(rewriter.sources().get(config.name()));
    } catch (AccioException e) {
      String remedy = e.getMessage().contains("class path") ? ADD_A_DRIVER : "";
      check.findings.add(Finding.problem(e.getMessage(), remedy));
    }
    return List.copyOf(check.findings);
  }

  private void examine(Source source) {
    Partitioners.of(source);
    Checkup checkup = source.dialect().checkup(source.config());
    try {
      source.query(connection -> true);
    } catch (AccioException e) {
      findings.add(Finding.problem(e.getMessage(), refusal(e).flatMap(checkup::remedy).orElse("")));
      return;
    }
    findings.addAll(source.query(checkup::examine));
    findings.add(tables(source));
  }

  private static Finding tables(Source source) {
    try {
      String schema = source.defaultSchema();
      int count = source.tables(schema).size();
      return count > 0
          ? Finding.note("The schema " + schema + " has " + Amounts.count(count, "table") + ".")
          : Finding.warning(
              "No tables are to be seen in the default schema, " + schema + ".",
              "Make sure that the url is right. Name other schemas' tables as %s.SCHEMA.TABLE."
                  .formatted(source.name()));
    } catch (AccioException e) {
      if (e.code() != ErrorCode.UNKNOWN_TABLE) {
        throw e;
      }
      return Finding.warning(e.getMessage(), "");
    }
  }

  private static Optional<SQLException> refusal(AccioException failure) {
    return Throwables.getCausalChain(failure).stream()
        .filter(SQLException.class::isInstance)
        .map(SQLException.class::cast)
        .findFirst();
  }
}
