package io.accio.cli;

import io.accio.config.AccioException;
import java.io.IOException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Chooses a subcommand, and turns its failure into a short message and an exit status. */
@Command(
    name = "accio",
    description = "Answers one SQL query over tables in several databases.",
    mixinStandardHelpOptions = true,
    versionProvider = AccioCommand.Version.class,
    sortOptions = false,
    scope = ScopeType.INHERIT)
final class AccioCommand {
  private final Invocation invocation;

  @Option(
      names = "--debug",
      scope = ScopeType.INHERIT,
      description = "Show the stack trace of a failure.")
  boolean debug;

  private AccioCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  static int run(Invocation invocation, String... arguments) {
    AccioCommand root = new AccioCommand(invocation);
    CommandLine commandLine =
        new CommandLine(root)
            .addSubcommand(new DemoCommand(invocation))
            .addSubcommand(takingSql(new QueryCommand(invocation)))
            .addSubcommand(takingSql(new RewriteCommand(invocation)))
            .addSubcommand(new ShellCommand(invocation, root::report))
            .addSubcommand(new ServeCommand(invocation))
            .addSubcommand(new CheckCommand(invocation))
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setOut(new PrintWriter(invocation.out()))
            .setErr(invocation.err())
            .setParameterExceptionHandler(root::reportMisuse)
            .setExecutionExceptionHandler((failure, command, parsed) -> root.report(failure));
    try {
      return commandLine.execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
    } catch (LinkageError | OutOfMemoryError | AssertionError | StackOverflowError e) {
      // Calcite reports some faults as assertions, and a native library can fail to load.
      return root.report(e);
    }
  }

  /** SQL may start with a {@code --} comment; {@link SqlInput} catches mistyped options. */
  private static CommandLine takingSql(SqlCommand command) {
    return new CommandLine(command).setUnmatchedOptionsArePositionalParams(true);
  }

  private int reportMisuse(ParameterException misuse, String[] arguments) {
    String message = String.valueOf(misuse.getMessage());
    for (String argument : arguments) {
      int url = argument.indexOf("jdbc:");
      if (url >= 0) {
        message = message.replace(argument.substring(url), "jdbc:...");
      }
    }
    invocation.tell(message);
    UnmatchedArgumentException.printSuggestions(misuse, invocation.err());
    invocation.tell("See " + misuse.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
    return ExitCode.USAGE;
  }

  private int report(Throwable failure) {
    if (failure instanceof IOException writing && StandardStreams.isClosedPipe(writing)) {
      // The reader, such as head, has all that it wants.
      return ExitCode.OK;
    }
    if (failure instanceof AccioException known) {
      invocation.tell(known.getMessage());
    } else if (failure instanceof IOException) {
      invocation.tell("Cannot write the output: " + failure.getMessage());
    } else if (failure instanceof OutOfMemoryError) {
      invocation.tell("Java ran out of memory. Give it more, as in ACCIO_JAVA_OPTIONS=-Xmx4g.");
    } else {
      invocation.tell("Internal error: " + failure + "\nRun again with --debug, and report it.");
    }
    if (debug) {
      failure.printStackTrace(invocation.err());
    }
    return ExitCode.SOFTWARE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = AccioCommand.class.getPackage().getImplementationVersion();
      return new String[] {version == null ? "Accio" : "Accio " + version};
    }
  }
}
