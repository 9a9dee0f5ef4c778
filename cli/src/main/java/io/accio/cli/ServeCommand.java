package io.accio.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = "Runs a server to which psql and any other PostgreSQL client can connect.")
final class ServeCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin SourceOptions sources = new SourceOptions();
  @Mixin ListenOption listen = new ListenOption();

  ServeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    if (sources.folder == null) {
      throw new ParameterException(
          spec.commandLine(), "A server needs -c FOLDER, for its sources and its store.");
    }
    new ServerRun(
            invocation, sources.folder, () -> sources.configuration(invocation), listen.address)
        .serve();
    return ExitCode.OK;
  }
}
