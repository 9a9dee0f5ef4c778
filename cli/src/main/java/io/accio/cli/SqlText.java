package io.accio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads SQL as UTF-8, and refuses other bytes: replacing them would change a constant. */
final class SqlText {
  static final String STANDARD_INPUT = "standard input";

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private SqlText() {}

  static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  static String read(InputStream in, String origin) {
    try {
      StringWriter whole = new StringWriter();
      reader(in).transferTo(whole);
      String text = whole.toString();
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    } catch (IOException e) {
      throw unreadable(origin, e);
    }
  }

  static Reader reader(InputStream in) {
    return new InputStreamReader(in, UTF_8.newDecoder());
  }

  static AccioException unreadable(String origin, IOException cause) {
    String why;
    if (cause instanceof NoSuchFileException) {
      why = " does not exist.";
    } else if (cause instanceof AccessDeniedException) {
      why = " may not be read by this user.";
    } else if (cause instanceof CharacterCodingException) {
      why = " is not UTF-8. Save it as UTF-8.";
    } else {
      why = " cannot be read: " + cause.getMessage();
    }
    return new AccioException(ErrorCode.INVALID_VALUE, "The SQL in " + origin + why, cause);
  }
}
