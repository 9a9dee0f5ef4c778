package io.accio.engine.meaning;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * An engine inside Node.js, which {@code scripts/targets} installs. Each message is a JSON line.
 */
final class NodeEngine implements TargetEngine {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Process process;
  private final Writer requests;
  private final BufferedReader replies;

  NodeEngine(String target) {
    String node = Objects.requireNonNullElse(System.getenv("NODE"), "node");
    List<String> command = new ArrayList<>(List.of(node.split(" ", -1)));
    command.addAll(List.of("src/test/node/engine.js", target));
    File log = Path.of(System.getProperty("java.io.tmpdir"), "accio-" + target + ".log").toFile();
    try {
      process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.appendTo(log)).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    requests = process.outputWriter(UTF_8);
    replies = process.inputReader(UTF_8);
  }

  @Override
  public List<List<String>> run(String sql) throws SQLException {
    return JSON.convertValue(ask(Map.of("sql", sql)).get("rows"), new TypeReference<>() {});
  }

  @Override
  public void store(String name, JsonNode columns, List<List<String>> rows) throws SQLException {
    ask(Map.of("name", name, "columns", columns, "rows", rows));
  }

  @Override
  public void close() {
    process.destroy();
  }

  private JsonNode ask(Map<String, Object> request) throws SQLException {
    try {
      requests.append(JSON.writeValueAsString(request)).append('\n').flush();
      JsonNode reply =
          JSON.readTree(
              Objects.requireNonNull(replies.readLine(), "the engine ended; see its log"));
      if (reply.has("error")) {
        throw new SQLException(reply.get("error").asText());
      }
      return reply;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
