package io.accio.cli;

import io.accio.config.Configuration;
import io.accio.core.RewritePlan;
import io.accio.engine.Accio;
import io.accio.engine.QueryResult;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description =
        "Makes two small databases, and shows a query over both, its plan and its answer.")
final class DemoCommand implements Callable<Integer> {
  static final String SUGGESTED_QUERY =
      "SELECT c_mktsegment, count(*), sum(o_totalprice) FROM crm.customer"
          + " JOIN shop.orders ON o_custkey = c_custkey GROUP BY 1 ORDER BY 1";
  private static final int SHOWN_QUERY = 3;

  private final Invocation invocation;

  @Option(
      names = "--folder",
      paramLabel = "FOLDER",
      description = "Where the databases go. The default is ${DEFAULT-VALUE}.")
  Path folder = Path.of(System.getProperty("accio.demo", "accio-demo"));

  @Option(names = "--serve", description = "Serve the databases to psql and other clients instead.")
  boolean serve;

  @Mixin ListenOption listen = new ListenOption();
  @Spec CommandSpec spec = CommandSpec.create();

  DemoCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    if (listen.address != null && !serve) {
      throw new ParameterException(spec.commandLine(), "--listen needs --serve.");
    }
    Path absolute = folder.toAbsolutePath().normalize();
    DemoData data = new DemoData(absolute);
    if (!data.exists()) {
      invocation.tell("Making TPC-H data in " + shortened(absolute) + " ...");
      data.create();
    }
    section("Two sources, in " + shortened(absolute), data.description());
    if (serve) {
      new ServerRun(invocation, absolute, () -> Configuration.read(absolute), listen.address)
          .serveDemo();
    } else {
      showQuery(absolute, data.query(SHOWN_QUERY));
    }
    return ExitCode.OK;
  }

  private void showQuery(Path absolute, String sql) throws IOException {
    Writer out = invocation.out();
    section("One query over both (TPC-H Q" + SHOWN_QUERY + ")", sql.strip().indent(2));
    try (Accio accio = Accio.open(absolute)) {
      RewritePlan plan = accio.rewriter().rewrite(sql);
      section(
          "What each source is asked, and how DuckDB finishes", plan.toText().strip().indent(2));
      out.write("== The answer\n\n");
      try (QueryResult result = accio.query(plan, invocation.cancellation())) {
        new TablePrinter(out).print(result.columns(), result.rows());
      }
    }
    out.write('\n');
    section(
        "Now run your own",
        "  %s query -c %s \\\n    \"%s\"\n"
            .formatted(
                shellWord(System.getProperty("accio.command", "accio")),
                shellWord(shortened(absolute)),
                SUGGESTED_QUERY));
  }

  private void section(String title, String body) throws IOException {
    invocation.out().append("== ").append(title).append("\n\n").append(body).append('\n').flush();
  }

  private static String shortened(Path absolute) {
    Path here = Path.of("").toAbsolutePath();
    return absolute.startsWith(here) ? "./" + here.relativize(absolute) : absolute.toString();
  }

  private static String shellWord(String text) {
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
