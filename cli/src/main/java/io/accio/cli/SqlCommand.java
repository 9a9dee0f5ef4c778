package io.accio.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that is given SQL, sources and a way to plan. */
abstract class SqlCommand implements Callable<Integer> {
  final Invocation invocation;

  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin SourceOptions sources = new SourceOptions();
  @Mixin PlanningOptions planning = new PlanningOptions();
  @Mixin SqlInput input = new SqlInput();

  SqlCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  abstract void run(String sql) throws IOException;

  @Override
  public final Integer call() throws IOException {
    run(input.read(spec.commandLine(), invocation.in()));
    invocation.out().flush();
    return ExitCode.OK;
  }

  /** The failure for options that do not go together. */
  final ParameterException misuse(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
