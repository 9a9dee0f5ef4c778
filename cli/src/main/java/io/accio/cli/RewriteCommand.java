package io.accio.cli;

import io.accio.core.RewritePlan;
import io.accio.core.Rewriter;
import io.accio.engine.Explanation;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "rewrite",
    description = "Prints the SQL that a query becomes, for each source and for DuckDB.")
final class RewriteCommand extends SqlCommand {
  enum Format {
    TEXT,
    JSON,
    HTML
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json or html.")
  Format format = Format.TEXT;

  RewriteCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  void run(String sql) throws IOException {
    try (Rewriter rewriter = Rewriter.open(sources.configuration(invocation))) {
      RewritePlan plan = rewriter.rewrite(sql, List.of(), planning.rewriteOptions());
      String text =
          switch (format) {
            case TEXT -> TerminalText.lines(plan.toText());
            case JSON -> plan.toJson();
            case HTML -> TerminalText.lines(Explanation.of(plan).toHtml());
          };
      invocation.out().append(text.stripTrailing()).append('\n');
    }
  }
}
