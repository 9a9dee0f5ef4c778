package io.accio.server.copy;

import static io.accio.config.ErrorCode.INVALID_ARGUMENT;
import static io.accio.config.ErrorCode.SYNTAX;
import static io.accio.config.ErrorCode.UNSUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import io.accio.parse.Copy;
import io.accio.parse.Copy.Option;
import io.accio.parse.Name;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The options of a COPY, checked as PostgreSQL checks them and with their defaults. */
final class CopyOptions {
  enum Format {
    TEXT,
    CSV,
    BINARY
  }

  enum Header {
    NONE,
    PRESENT,
    MATCH
  }

  private static final List<String> NAMES =
      List.of(
          "format",
          "delimiter",
          "null",
          "header",
          "quote",
          "escape",
          "force_quote",
          "force_not_null",
          "force_null",
          "encoding",
          "freeze");

  /** After a backslash, each of these means something else, or may in a later PostgreSQL. */
  private static final String NOT_DELIMITERS = "\\.abcdefghijklmnopqrstuvwxyz0123456789";

  final Format format;
  final Header header;
  final byte delimiter;
  final byte quote;
  final byte escape;
  final byte[] nullText;

  private final Copy copy;
  private final Map<String, Option> given = new HashMap<>();

  CopyOptions(Copy copy) {
    this.copy = copy;
    copy.options().forEach(this::add);
    this.format = format();
    this.header = header();
    checkFormatHasOptions();
    boolean csv = format == Format.CSV;
    this.delimiter = character("delimiter", csv ? ',' : '\t');
    this.quote = character("quote", '"');
    this.escape = character("escape", (char) quote);
    String marker = string("null", csv ? "" : "\\N");
    this.nullText = marker.getBytes(UTF_8);
    checkCharacters(marker);
    // There is nothing to freeze, as no row has to be vacuumed.
    truth("freeze");
    String encoding = string("encoding", "UTF8");
    if (!encoding.matches("(?i)utf[-_]?8|unicode")) {
      throw error("encoding", UNSUPPORTED, "COPY does not support the encoding " + encoding + ".")
          .withHint("Use UTF8, and convert the file with a program such as iconv.");
    }
  }

  /** For each of the columns, whether an option such as {@code force_quote} names it. */
  boolean[] named(String name, List<String> columns) {
    boolean[] named = new boolean[columns.size()];
    Option option = given.get(name);
    if (option == null) {
      return named;
    }
    Arrays.fill(named, option.all());
    for (Name column : option.columns()) {
      String found =
          column
              .oneOf(new LinkedHashSet<>(columns))
              .orElseThrow(
                  () ->
                      error(
                          name,
                          copy.columns().isEmpty()
                              ? ErrorCode.UNKNOWN_COLUMN
                              : ErrorCode.INVALID_COLUMN_REFERENCE,
                          "%s names %s, which is not a column of this COPY."
                              .formatted(upper(name), column)));
      named[columns.indexOf(found)] = true;
    }
    return named;
  }

  private void add(Option option) {
    String name = option.name();
    boolean repeated = given.put(name, option) != null;
    if (!NAMES.contains(name)) {
      throw error(name, SYNTAX, "COPY has no option " + name + ".")
          .withHint(Suggestions.didYouMean(name, NAMES));
    }
    require(!repeated, name, SYNTAX, "conflicting or redundant options");
    boolean hasColumns = !option.columns().isEmpty();
    if (name.startsWith("force_")) {
      require(
          hasColumns || (option.all() && name.equals("force_quote")),
          name,
          INVALID_ARGUMENT,
          upper(name) + " takes a list of columns.");
    } else {
      require(!hasColumns && !option.all(), name, SYNTAX, upper(name) + " takes no columns.");
    }
  }

  private Format format() {
    String name = string("format", "text");
    return switch (name) {
      case "text" -> Format.TEXT;
      case "csv" -> Format.CSV;
      case "binary" -> Format.BINARY;
      default ->
          throw error("format", INVALID_ARGUMENT, "COPY has no format \"" + name + "\".")
              .withHint("Its formats are text, csv and binary.");
    };
  }

  private Header header() {
    Option option = given.get("header");
    if (option != null && "match".equalsIgnoreCase(option.value())) {
      require(isFrom(), "header", UNSUPPORTED, "HEADER MATCH is only for COPY FROM.");
      return Header.MATCH;
    }
    return truth("header") ? Header.PRESENT : Header.NONE;
  }

  private void checkFormatHasOptions() {
    if (format == Format.BINARY) {
      refuse(SYNTAX, "is not for the binary format", "delimiter", "null");
      require(header == Header.NONE, "header", UNSUPPORTED, "HEADER is not for the binary format.");
    }
    if (format != Format.CSV) {
      refuse(
          UNSUPPORTED,
          "is only for CSV",
          "quote",
          "escape",
          "force_quote",
          "force_not_null",
          "force_null");
    } else if (isFrom()) {
      refuse(UNSUPPORTED, "is only for COPY TO", "force_quote");
    } else {
      refuse(UNSUPPORTED, "is only for COPY FROM", "force_not_null", "force_null");
    }
  }

  private void checkCharacters(String marker) {
    boolean csv = format == Format.CSV;
    require(
        delimiter != '\n' && delimiter != '\r' && (csv || NOT_DELIMITERS.indexOf(delimiter) < 0),
        "delimiter",
        INVALID_ARGUMENT,
        "The delimiter cannot be a line break nor, in the text format, a backslash, a point, a"
            + " digit or a small letter.");
    require(
        !marker.contains("\n") && !marker.contains("\r"),
        "null",
        INVALID_ARGUMENT,
        "The text for NULL cannot hold a line break.");
    require(
        !csv || delimiter != quote,
        "quote",
        INVALID_ARGUMENT,
        "The delimiter and the quote must differ.");
    require(
        marker.indexOf(delimiter) < 0 && !(csv && marker.indexOf(quote) >= 0),
        "null",
        UNSUPPORTED,
        "The text for NULL cannot hold the delimiter, nor CSV's quote.");
  }

  private boolean isFrom() {
    return copy instanceof Copy.From;
  }

  private String string(String name, String otherwise) {
    Option option = given.get(name);
    if (option == null) {
      return otherwise;
    } else if (option.value() == null) {
      throw error(name, SYNTAX, upper(name) + " needs a value.");
    }
    return option.value();
  }

  private byte character(String name, char otherwise) {
    byte[] bytes = string(name, Character.toString(otherwise)).getBytes(UTF_8);
    require(bytes.length == 1, name, UNSUPPORTED, upper(name) + " must be one ASCII character.");
    return bytes[0];
  }

  private boolean truth(String name) {
    Option option = given.get(name);
    String value = option == null ? "off" : Objects.requireNonNullElse(option.value(), "on");
    require(
        value.matches("(?i)true|on|1|false|off|0"),
        name,
        SYNTAX,
        upper(name) + " must be true or false.");
    return value.matches("(?i)true|on|1");
  }

  private void refuse(ErrorCode code, String reason, String... names) {
    for (String name : names) {
      require(!given.containsKey(name), name, code, upper(name) + " " + reason + ".");
    }
  }

  private void require(boolean condition, String name, ErrorCode code, String problem) {
    if (!condition) {
      throw error(name, code, problem);
    }
  }

  private AccioException error(String name, ErrorCode code, String problem) {
    Option option = given.get(name);
    return option == null
        ? new AccioException(code, problem)
        : copy.text().error(code, option.at(), problem);
  }

  private static String upper(String name) {
    return name.toUpperCase(Locale.ROOT);
  }
}
