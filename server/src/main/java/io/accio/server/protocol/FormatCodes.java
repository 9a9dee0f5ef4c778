package io.accio.server.protocol;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.util.ArrayList;
import java.util.List;

/**
 * Which of a statement's parameters or columns travel in binary.
 *
 * @param codes none if all are text, one for all, or one for each
 */
public record FormatCodes(List<Integer> codes) {
  public static final FormatCodes TEXT = new FormatCodes(List.of());
  public static final FormatCodes BINARY = new FormatCodes(List.of(1));

  public static FormatCodes read(FrontendMessage message) {
    List<Integer> codes = new ArrayList<>();
    for (int left = message.int16(); left > 0; left--) {
      codes.add(message.int16());
    }
    return new FormatCodes(codes);
  }

  /**
   * Fails unless these are formats for so many values.
   *
   * @param what the values are, in the plural
   */
  public void check(int count, String what) {
    if (codes.size() > 1 && codes.size() != count) {
      throw FrontendMessage.violation(
          "Bind has %s formats for %s %s.".formatted(codes.size(), count, what));
    }
    if (count > 0 && codes.stream().anyMatch(code -> code > 1)) {
      throw new AccioException(
          ErrorCode.INVALID_ARGUMENT, "A format must be 0 for text or 1 for binary.");
    }
  }

  public boolean isBinary(int index) {
    return !codes.isEmpty() && codes.get(codes.size() == 1 ? 0 : index) == 1;
  }
}
