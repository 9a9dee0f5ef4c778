package io.accio.cli;

import io.accio.config.SourceConfig;
import io.accio.dialect.Finding;
import io.accio.dialect.Finding.Severity;
import io.accio.engine.explain.Amounts;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "check", description = "Tests each source, and says what to mend.")
final class CheckCommand implements Callable<Integer> {
  private static final int LABEL_WIDTH = 11;

  private final Invocation invocation;

  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin SourceOptions sources = new SourceOptions();

  @Option(names = "--strict", description = "Fail on warnings too.")
  boolean strict;

  CheckCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    List<SourceConfig> configs = sources.configuration(invocation).sources();
    if (configs.isEmpty()) {
      throw new ParameterException(
          spec.commandLine(), "There is no source to check. Give -c FOLDER or --source NAME=URL.");
    }
    // Side by side, so that sources which do not answer cost one timeout between them.
    List<CompletableFuture<List<Finding>>> checks =
        configs.stream().map(config -> Background.start(() -> SourceCheck.of(config))).toList();
    List<Finding> all = new ArrayList<>();
    for (int i = 0; i < configs.size(); i++) {
      List<Finding> findings = Background.await(checks.get(i), invocation.cancellation());
      print(configs.get(i).name(), findings);
      all.addAll(findings);
    }
    long problems = count(all, Severity.PROBLEM);
    long warnings = count(all, Severity.WARNING);
    invocation
        .out()
        .append(Amounts.count(configs.size(), "source") + ": ")
        .append(Amounts.count(problems, "problem") + ", ")
        .append(Amounts.count(warnings, "warning") + ".\n")
        .flush();
    return problems > 0 || (strict && warnings > 0) ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private void print(String source, List<Finding> findings) throws IOException {
    Writer out = invocation.out();
    out.append(TerminalText.line(source)).append('\n');
    for (Finding finding : findings) {
      String label = "  " + finding.severity().name().toLowerCase(Locale.ROOT);
      String text = TerminalText.lines(finding.what() + "\n" + finding.remedy()).strip();
      out.append(label).append(text.indent(LABEL_WIDTH).substring(label.length()));
    }
    out.append('\n').flush();
  }

  private static long count(List<Finding> findings, Severity severity) {
    return findings.stream().filter(finding -> finding.severity() == severity).count();
  }
}
