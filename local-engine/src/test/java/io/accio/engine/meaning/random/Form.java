package io.accio.engine.meaning.random;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A kind of expression, from one of the files under {@code random}.
 *
 * @param result null if it can give any family
 * @param needs the families of its operands, as far as they are fixed
 */
record Form(Family result, String template, List<Family> needs) {
  static final Pattern HOLE = Pattern.compile("([@#])(\\w+)(?::(\\w+))?");
  static final List<Form> SCALARS = read("scalars");
  static final List<Form> AGGREGATES = read("aggregates");

  boolean gives(Family family) {
    return result == null || result == family;
  }

  /** Each form as often as its weight says. */
  private static List<Form> read(String file) {
    try {
      List<Form> forms = new ArrayList<>();
      for (String line :
          Resources.readLines(Resources.getResource("random/" + file + ".txt"), UTF_8)) {
        if (!line.startsWith("--")) {
          String[] fields = line.split(" ", 3);
          List<Family> needs =
              Stream.of(Family.values())
                  .filter(
                      family ->
                          Pattern.compile("(?i)[@:]" + family + "\\b(?<!::" + family + ")")
                              .matcher(fields[2])
                              .find())
                  .toList();
          Form form =
              new Form(fields[1].equals("T") ? null : Family.named(fields[1]), fields[2], needs);
          forms.addAll(Collections.nCopies(Integer.parseInt(fields[0]), form));
        }
      }
      return List.copyOf(forms);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
