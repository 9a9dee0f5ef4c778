package io.accio.transfer.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * A place between two transactions in a source's log, with all that a feed needs to resume there.
 *
 * @param history tells this log from that of another server, timeline or restore
 * @param offset grows along one history
 * @param marks what the feed must find unchanged to go on, such as each table's definition
 * @param session counts the connections to the log. A stored position may be of a log that has
 *     since been reset, and only the next connection finds that out.
 */
public record Position(String history, long offset, Map<String, String> marks, long session) {
  public Position {
    marks = Map.copyOf(marks);
  }

  public Position(String history, long offset, Map<String, String> marks) {
    this(history, offset, marks, 0);
  }

  /** Reads what {@link #text} wrote. */
  public static Position parse(String text) {
    String[] words = text.split(" ", -1);
    Map<String, String> marks = new HashMap<>();
    for (int i = 3; i < words.length; i += 2) {
      marks.put(URLDecoder.decode(words[i], UTF_8), URLDecoder.decode(words[i + 1], UTF_8));
    }
    return new Position(
        URLDecoder.decode(words[0], UTF_8),
        Long.parseLong(words[1]),
        marks,
        Long.parseLong(words[2]));
  }

  /** One line of ASCII, for storing. */
  public String text() {
    StringJoiner words = new StringJoiner(" ");
    words
        .add(URLEncoder.encode(history, UTF_8))
        .add(Long.toString(offset))
        .add(Long.toString(session));
    new TreeMap<>(marks)
        .forEach(
            (name, mark) ->
                words.add(URLEncoder.encode(name, UTF_8)).add(URLEncoder.encode(mark, UTF_8)));
    return words.toString();
  }

  /** Whether copies at this position hold every transaction that came before the other. */
  public boolean hasReached(Position other) {
    return isAtOrAfter(other) && session >= other.session;
  }

  /** Compares the places alone. */
  public boolean isAtOrAfter(Position other) {
    return history.equals(other.history) && offset >= other.offset;
  }
}
