package io.accio.cli;

import io.accio.core.RewritePlan;
import io.accio.core.Rewriter;
import io.accio.engine.Explanation;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "rewrite",
    description = "Prints the SQL that a query becomes, for each source and for DuckDB.")
final class RewriteCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON,
    HTML
  }

  private final Invocation invocation;

  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin PlanningOptions planning = new PlanningOptions();
  @Mixin SqlInput input = new SqlInput();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json or html.")
  Format format = Format.TEXT;

  RewriteCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    String sql = input.read(spec.commandLine(), invocation.in());
    try (Rewriter rewriter = Rewriter.open(planning.configuration(invocation))) {
      RewritePlan plan = rewriter.rewrite(sql, List.of(), planning.rewriteOptions());
      String text =
          switch (format) {
            case TEXT -> TerminalText.lines(plan.toText());
            case JSON -> plan.toJson();
            case HTML -> TerminalText.lines(Explanation.of(plan).toHtml());
          };
      invocation.out().append(text.stripTrailing()).append('\n').flush();
    }
    return ExitCode.OK;
  }
}
