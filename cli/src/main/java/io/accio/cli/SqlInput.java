package io.accio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.UnmatchedArgumentException;

/** The query, from an argument, a file or standard input. */
final class SqlInput {
  private static final Pattern OPTION = Pattern.compile("(--?[A-Za-z][\\w-]*)(=.*)?");
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final String UNDECODED = "\uFFFD";

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read the query from this UTF-8 file.")
  @Nullable Path file;

  @Parameters(
      paramLabel = "SQL",
      hideParamSyntax = true,
      description = "The query, in quotes. With neither this nor -f, standard input is read.")
  List<String> arguments = new ArrayList<>();

  String read(CommandLine command, InputStream in) {
    for (String argument : arguments) {
      Matcher option = OPTION.matcher(argument);
      if (option.matches()) {
        throw new UnmatchedArgumentException(command, List.of(option.group(1)));
      }
    }
    if (arguments.size() + (file == null ? 0 : 1) > 1) {
      throw new ParameterException(command, "Give one query: one argument in quotes, or -f FILE.");
    }
    String sql = arguments.isEmpty() ? readText(command, in) : argument(command);
    if (sql.isBlank()) {
      throw new ParameterException(
          command, "The query is empty. Give it as an argument, with -f or on standard input.");
    }
    return sql;
  }

  private String argument(CommandLine command) {
    String sql = arguments.get(0);
    // Java has replaced the bytes, so a comparison with this text would silently match nothing.
    if (sql.contains(UNDECODED)) {
      throw new ParameterException(
          command,
          "The query has characters that this locale cannot pass in an argument. Use -f FILE or"
              + " standard input.");
    }
    return sql;
  }

  private String readText(CommandLine command, InputStream in) {
    String origin = file == null ? "Standard input" : file.toString();
    try {
      byte[] bytes = file == null ? in.readAllBytes() : Files.readAllBytes(file);
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    } catch (NoSuchFileException e) {
      throw new ParameterException(command, origin + " does not exist.", e);
    } catch (CharacterCodingException e) {
      throw new ParameterException(command, origin + " is not UTF-8. Save it as UTF-8.", e);
    } catch (IOException e) {
      throw new ParameterException(command, origin + " cannot be read: " + e.getMessage(), e);
    }
  }
}
