package io.accio.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.accio.workload.server.WireReader;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parameters in binary, whole and damaged, give the values or the errors that PostgreSQL gives. */
class BinaryParametersTest {
  private static final int DAMAGES = Integer.getInteger("parameters.damages", 6);

  private static WireClient accio;
  private static WireClient postgres;
  private static WireReader samples;

  @BeforeAll
  static void connect() throws IOException, SQLException {
    accio = WireClient.of(TestServer.shared());
    postgres = WireClient.of(TestServer.source());
    samples = new WireReader(TestServer.source(), TestServer.source());
    accio.query("SET TIME ZONE 'Asia/Tokyo'");
    postgres.query("SET TIME ZONE 'Asia/Tokyo'");
  }

  @AfterAll
  static void disconnect() throws IOException, SQLException {
    accio.close();
    postgres.close();
    samples.close();
  }

  /** No parameter has a modifier, and each database has its own oid for citext. */
  @TestFactory
  Stream<DynamicTest> edgeValues() {
    return DynamicTest.stream(
        WireValuesTest.edges().entrySet().stream()
            .filter(edges -> !edges.getKey().matches(".*\\(.*|citext")),
        Map.Entry::getKey,
        edges -> {
          WireReader.Result result =
              samples.query(
                  "SELECT v FROM %s WHERE n > 0"
                      .formatted(WireValuesTest.table(edges.getKey(), edges.getValue())));
          int oid = Integer.parseInt(result.columns().get(0).substring("v:".length()));
          List<byte[]> values =
              result.binary().stream().map(row -> HexFormat.of().parseHex(row.get(0))).toList();
          assertThat(echo(accio, oid, values)).isEqualTo(echo(postgres, oid, values));
          Random random = new Random(oid);
          for (int run = 0; run < DAMAGES; run++) {
            compare(oid, damaged(values.get(random.nextInt(values.size())), run, random));
          }
        });
  }

  /** An array's and a bit string's lengths, a numeric's count of digits, and a range's bound's. */
  @ParameterizedTest
  @CsvSource({
    "1007, 00000001000000000000001707fffffe00000001",
    "1007, 00000002000000000000001700010000000000010001000000000001",
    "1007, 7fffffff0000000000000017",
    "1009, 00000001000000000000001900000001000000017ffffff0",
    "1562, 7ffffff0",
    "1700, ffff000000000000",
    "3904, 027ffffff0"
  })
  void aLengthAloneClaimsNoMemory(int oid, String hex) throws IOException {
    compare(oid, HexFormat.of().parseHex(hex));
  }

  private static byte[] damaged(byte[] value, int run, Random random) {
    if (run < 2 || value.length == 0) {
      return Arrays.copyOf(value, Math.max(0, value.length + (run == 0 ? -1 : 1)));
    }
    byte[] changed = value.clone();
    changed[random.nextInt(value.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    return changed;
  }

  private static void compare(int oid, byte[] value) throws IOException {
    String expected = echo(postgres, oid, List.of(value));
    String actual = echo(accio, oid, List.of(value));
    // PostgreSQL has no code for a jsonb's wrong version, and takes longer intervals and later
    // times.
    if (expected.equals("ERROR XX000") || expected.matches(".*(\\d{7}:\\d\\d:|2942\\d\\d-).*")) {
      assertThat(actual).matches(Pattern.quote(expected) + "|ERROR 22.*");
    } else {
      assertThat(actual).as(HexFormat.of().formatHex(value)).isEqualTo(expected);
    }
  }

  /** The row of these values in text, or the error. */
  private static String echo(WireClient client, int oid, List<byte[]> values) throws IOException {
    String sql =
        IntStream.rangeClosed(1, values.size())
            .mapToObj(i -> "$" + i)
            .collect(joining(", ", "SELECT ", ""));
    return client
        .ask(
            Wire.parse("", sql, values.stream().mapToInt(value -> oid).toArray()),
            Wire.bind("", "", List.of(1), values, List.of()),
            Wire.execute("", 0),
            Wire.SYNC)
        .stream()
        .filter(reply -> reply.startsWith("Row") || reply.startsWith("ERROR"))
        .collect(joining());
  }
}
