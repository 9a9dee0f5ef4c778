package io.accio.bench;

import io.accio.bench.stress.FaultsCommand;
import io.accio.bench.stress.ServerSoakCommand;
import io.accio.bench.stress.SoakCommand;
import io.accio.bench.stress.StreamCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point behind {@code scripts/bench}. */
@Command(
    name = "scripts/bench",
    description = "Measures Accio on throwaway servers, and checks every answer.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false,
    scope = ScopeType.INHERIT,
    subcommands = {
      TpchCommand.class,
      TpcdsCommand.class,
      JobCommand.class,
      ReadCommand.class,
      ReplicaCommand.class,
      SoakCommand.class,
      ServerSoakCommand.class,
      FaultsCommand.class,
      StreamCommand.class,
      DriverCommand.class,
      ServerCommand.class,
      ViewsCommand.class
    })
public final class BenchMain {
  private BenchMain() {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new BenchMain())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              if (!(failure instanceof IllegalArgumentException
                  || failure instanceof IllegalStateException)) {
                throw failure;
              }
              command.getErr().println(failure.getMessage());
              return 1;
            });
  }
}
