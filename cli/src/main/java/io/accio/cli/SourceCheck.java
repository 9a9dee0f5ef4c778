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
import io.accio.engine.explain.Amounts;
import io.accio.partition.Partitioners;
import io.accio.source.Source;
import io.accio.transfer.feed.ChangeLog;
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
      String remedy = e.getCause() instanceof ClassNotFoundException ? ADD_A_DRIVER : "";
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
    if (source.config().changes().log()) {
      findings.addAll(changeLog(source));
    }
  }

  private static List<Finding> changeLog(Source source) {
    Optional<ChangeLog> log = ChangeLog.of(source);
    if (log.isEmpty()) {
      return List.of(
          Finding.warning(
              "This kind of source has no log that Accio follows, so views refresh by comparison.",
              "Remove \"changes\" from its file."));
    }
    List<String> lacks = log.get().lacks(source);
    return lacks.isEmpty()
        ? List.of(Finding.note("Its log of changes can be followed."))
        : lacks.stream().map(lack -> Finding.problem(lack, "")).toList();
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
