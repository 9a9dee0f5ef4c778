package io.accio.config;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the keys of {@code local.json}. */
final class LocalFile {
  private static final List<String> KEYS = List.of("memoryLimit", "costParams");
  private static final List<String> RESERVED =
      List.of("type", "dialect", "schema", "storage", "url");
  private static final List<String> NAMES_OF_THE_ENGINE = List.of("duckdb", "postgres");
  private static final Pattern SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*(?:([kmgt])(i?b)?|b)?");
  private static final long LEAST_MEMORY = 1_000_000;

  private LocalFile() {}

  static LocalConfig read(Setting document, Consumer<String> warnings) {
    Section file = new Section(document, KEYS, RESERVED);
    file.refuse("storage", "Accio keeps no data between runs");
    file.refuse("url", "local.json describes the engine, and a source needs another file name");
    // These two warn and do not fail, because files written for the prototype must load.
    file.get("schema")
        .filter(schema -> !schema.members().isEmpty())
        .map(
            schema ->
                schema
                    .place()
                    .describe(
                        "The tables under schema cannot be queried, because the local engine holds"
                            + " none. Put them in a source."))
        .ifPresent(warnings);
    file.get("dialect")
        .filter(dialect -> !NAMES_OF_THE_ENGINE.contains(dialect.word()))
        .map(
            dialect ->
                dialect
                    .place()
                    .describe("dialect has no effect: the local query is written for DuckDB."))
        .ifPresent(warnings);
    return new LocalConfig(
        file.get("costParams").map(OperationNames::costFactors).orElse(Map.of()),
        file.get("memoryLimit").map(LocalFile::bytes).orElse(null));
  }

  private static long bytes(Setting setting) {
    Matcher size = SIZE.matcher(setting.word());
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
      BigDecimal unit = BigDecimal.valueOf(Objects.equals(size.group(3), "b") ? 1000 : 1024);
      double bytes = new BigDecimal(size.group(1)).multiply(unit.pow(power)).doubleValue();
      if (bytes >= LEAST_MEMORY) {
        return (long) bytes;
      }
    }
    throw setting.mustBe("a size of 1MB or more, such as \"512MB\" or \"2GiB\"");
  }
}
