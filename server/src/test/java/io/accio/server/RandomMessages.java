package io.accio.server;

import static io.accio.server.Wire.message;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.accio.types.PgType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Messages that a client could send, in any order, of which many are then damaged. */
final class RandomMessages {
  static final String ROWS = "SELECT n FROM generate_series(1, 5) n";

  private static final int HEADER = 5;
  private static final List<String> NAMES = List.of("", "", "", "a", "c");
  private static final List<Integer> NUMBERS =
      List.of(0, 1, 2, -1, -2, 4, 255, 65_535, Integer.MAX_VALUE, Integer.MIN_VALUE);
  private static final List<String> VALUES = List.of("1", "x", "", "{1}", "2020-01-01", "\0");
  private static final List<String> STATEMENTS =
      List.of(
          "",
          ROWS,
          "SELECT $1",
          "SELECT $1::int + $2",
          "SELECT 1 / 0",
          "SELECT nope",
          "BEGIN",
          "COMMIT",
          "ROLLBACK",
          "ROLLBACK",
          "SAVEPOINT s",
          "ROLLBACK TO s",
          "BEGIN; DECLARE c CURSOR FOR " + ROWS,
          "DECLARE a CURSOR WITH HOLD FOR " + ROWS,
          "FETCH 1 c",
          "MOVE 1 a",
          "CLOSE ALL",
          "PREPARE a AS SELECT 1",
          "EXECUTE a",
          "DEALLOCATE ALL",
          "SET application_name = x",
          "SHOW TimeZone",
          "INSERT INTO t VALUES ($1)",
          "COPY t TO STDOUT");

  private final Random random;

  RandomMessages(long seed) {
    // Neighbouring seeds would start alike.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  /** One for a session, whose type and length are right, so that the connection lives on. */
  byte[] framed() {
    return random.nextInt(200) == 0 ? copyIn() : oftenDamaged(ofSession());
  }

  /** One whose type and length may be wrong too. */
  byte[] unframed() {
    return damage(ofSession());
  }

  /** The steps of a login with no right password, up to the first that is damaged or misplaced. */
  List<byte[]> login() {
    byte[] first = pick(List.of("n,,n=,r=a", "y,,n=u,r=a,x=1", "p=x,,n=,r=a")).getBytes(UTF_8);
    List<byte[]> steps = new ArrayList<>();
    steps.addAll(
        pick(
            List.of(
                List.of(),
                List.of(),
                List.of(Wire.GSS_REQUEST),
                List.of(Wire.TLS_REQUEST),
                List.of(Wire.cancelRequest(number(), number())))));
    steps.add(Wire.startup(Wire.VERSION_3, "user", TestServer.USER, "options", "-c a=b"));
    steps.add(message('p', "SCRAM-SHA-256", first.length, first));
    steps.add(message('p', ("c=biws,r=a,p=" + "A".repeat(43) + "=").getBytes(UTF_8)));
    int last = random.nextInt(steps.size());
    byte[] step = steps.get(last);
    steps.set(
        last,
        switch (random.nextInt(4)) {
          case 0 -> damage(step);
          case 1 -> random.nextBoolean() ? ofSession() : pick(steps);
          default -> withDamagedBody(step, step[0] == 'p' ? HEADER : Integer.BYTES);
        });
    return steps.subList(0, last + 1);
  }

  private byte[] ofSession() {
    return switch (random.nextInt(20)) {
      case 0, 1 -> Wire.query(pick(STATEMENTS));
      case 2, 3, 4 -> Wire.parse(name(), pick(STATEMENTS), Ints.toArray(some(this::typeOid)));
      case 5, 6, 7 ->
          Wire.bind(name(), name(), some(this::format), some(this::value), some(this::format));
      case 8 -> Wire.describeStatement(name());
      case 9 -> Wire.describePortal(name());
      case 10, 11 -> Wire.execute(name(), number());
      case 12 -> message('C', pick(List.of('S', 'P')), name());
      case 13 ->
          pick(List.of(Wire.FLUSH, message('d', "1\tx\n"), message('c'), message('f', "no")));
      case 14 -> message('F', number(), (short) 0, (short) 0, (short) 0);
      default -> Wire.SYNC;
    };
  }

  /** All of its messages together, as any other among them would end the connection. */
  private byte[] copyIn() {
    byte[] binary =
        Bytes.concat(
            "PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1), new byte[8], new byte[] {0, 2}, noise());
    List<String> formats = List.of("text", "csv", "binary");
    List<byte[]> data = List.of("1\tx\n".getBytes(UTF_8), "1,\"x\"\n".getBytes(UTF_8), binary);
    int format = random.nextInt(formats.size());
    return Bytes.concat(
        Wire.query("COPY t FROM STDIN (FORMAT " + formats.get(format) + ")"),
        message('d', damage(data.get(format))),
        oftenDamaged(random.nextInt(5) > 0 ? message('c') : message('f', "no")));
  }

  private byte[] oftenDamaged(byte[] message) {
    return random.nextInt(4) > 0 ? message : withDamagedBody(message, HEADER);
  }

  private byte[] withDamagedBody(byte[] message, int header) {
    byte[] body = damage(Arrays.copyOfRange(message, header, message.length));
    return Bytes.concat(Arrays.copyOf(message, header - Integer.BYTES), Wire.untyped(body));
  }

  private byte[] damage(byte[] bytes) {
    byte[] damaged = bytes.clone();
    int place = random.nextInt(bytes.length + 1);
    int kind = random.nextInt(4);
    if (kind == 0 && place < bytes.length) {
      damaged[place] = (byte) random.nextInt();
    } else if (kind == 1 && place + Integer.BYTES <= bytes.length) {
      ByteBuffer.wrap(damaged).putInt(place, number());
    } else {
      return Bytes.concat(Arrays.copyOf(bytes, place), kind == 2 ? new byte[0] : noise());
    }
    return damaged;
  }

  private byte @Nullable [] value() {
    return switch (random.nextInt(6)) {
      case 0 -> null;
      case 1 -> noise();
      case 2 -> Bytes.concat(some(() -> Ints.toByteArray(number())).toArray(byte[][]::new));
      default -> pick(VALUES).getBytes(UTF_8);
    };
  }

  private byte[] noise() {
    byte[] noise = new byte[random.nextInt(20)];
    random.nextBytes(noise);
    return noise;
  }

  private int typeOid() {
    return random.nextBoolean() ? number() : pick(PgType.all()).oid();
  }

  private int format() {
    return random.nextInt(20) == 0 ? number() : random.nextInt(2);
  }

  private int number() {
    return pick(NUMBERS);
  }

  private String name() {
    return pick(NAMES);
  }

  private <T extends @Nullable Object> List<T> some(Supplier<T> next) {
    return Stream.generate(next).limit(pick(List.of(0, 0, 0, 1, 1, 2))).toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
