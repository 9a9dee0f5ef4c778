package io.accio.duckdb;

import com.google.common.base.Throwables;
import io.accio.config.ErrorCode;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads DuckDB's error messages, which have neither a SQLSTATE nor a number. They may overlap. */
public enum DuckDbError {
  DIVISION_BY_ZERO("^[\\w ]+ Error: Division by zero"),
  MORE_THAN_ONE_ROW("(?i)^[\\w ]+ Error: More than one row returned"),
  DATE_OUT_OF_RANGE("^[\\w ]+ Error: (?i)date out of range"),
  OUT_OF_RANGE(
      "(?i)^[\\w ]+ Error: (overflow|.*out of range|Could not cast value .* to DECIMAL|Failed to cast decimal)"),
  INFINITE_SERIES("^[\\w ]+ Error: RANGE with infinite bounds"),
  BAD_VALUE("^(Conversion|Invalid Input|Out of Range) Error: "),
  INTERRUPTED("(?i)^Interrupt Error"),
  STORE_DISK_FAILED("^(IO|FATAL|TransactionContext) Error: .*[/\\\\]accio-store[/\\\\]"),
  DISK_FULL(
      "^(Out of Memory|IO|TransactionContext) Error: .*(max_temp_directory_size|No space left|write file)"),
  /** A commit and a checkpoint report it as an error of another kind. */
  OUT_OF_MEMORY(
      "(?i)^(Out of Memory Error|[\\w ]+ Error: (Failed to commit|Checkpoint failed).*(allocate|pin block))"),
  TRANSACTION_REFUSED("^TransactionContext Error"),
  @DuckDbFault.Workaround(DuckDbFault.NAME_LOCKED_BY_FAILED_DDL)
  NAME_LOCKED("^TransactionContext Error: Catalog write-write conflict"),
  FILE_LOCKED("lock on file"),
  NOT_A_DATABASE("not a valid DuckDB database"),
  /** The statement may well run with the optimizer off. */
  @DuckDbFault.Workaround({DuckDbFault.NESTED_LATERAL_JOINS, DuckDbFault.REPEATED_ARGUMENT})
  OPTIMIZER_FAILED(
      "INTERNAL Error: Failed to bind|Error during bind of function in deserialization"),
  @DuckDbFault.Workaround(DuckDbFault.LOST_ERROR_MESSAGE)
  NO_REASON_GIVEN("Invalid result set\\z");

  /** The first words that occur in a message decide its code. */
  private static final List<Map.Entry<String, ErrorCode>> CODES =
      List.of(
          Map.entry("division by zero", ErrorCode.DIVISION_BY_ZERO),
          Map.entry("more than one row", ErrorCode.MORE_THAN_ONE_ROW),
          Map.entry("error: cannot take logarithm", ErrorCode.INVALID_LOGARITHM),
          Map.entry("error: cannot take square root", ErrorCode.INVALID_POWER),
          Map.entry("raised to a", ErrorCode.INVALID_POWER),
          Map.entry("error: cannot subtract infinite", ErrorCode.DATETIME_OUT_OF_RANGE),
          Map.entry("error: date out of range", ErrorCode.DATETIME_OUT_OF_RANGE),
          Map.entry("error: argument of nth_value", ErrorCode.INVALID_NTH_VALUE),
          Map.entry("error: percentile value", ErrorCode.OUT_OF_RANGE),
          Map.entry("out of range", ErrorCode.OUT_OF_RANGE),
          Map.entry("conversion error", ErrorCode.INVALID_VALUE),
          Map.entry("invalid input error", ErrorCode.INVALID_VALUE),
          Map.entry("interrupt error", ErrorCode.CANCELLED),
          Map.entry("out of memory error", ErrorCode.OUT_OF_RESOURCES));

  private final Pattern pattern;

  DuckDbError(String pattern) {
    this.pattern = Pattern.compile(pattern);
  }

  /** Whether this is what DuckDB said in a failure, or in the one that caused it. */
  public boolean isIn(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .filter(SQLException.class::isInstance)
        .limit(1)
        .anyMatch(own -> pattern.matcher(String.valueOf(own.getMessage())).find());
  }

  /** The kind of failure that a message stands for. */
  public static ErrorCode codeOf(String message) {
    String words = message.toLowerCase(Locale.ROOT);
    return CODES.stream()
        .filter(symptom -> words.contains(symptom.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(ErrorCode.SOURCE_FAILED);
  }

  /** A message's first line, without the name of a column that the user never wrote. */
  public static String summary(String message) {
    return message
        .lines()
        .findFirst()
        .orElse("")
        .replaceFirst(" when casting from source column.*", "");
  }

  /** Advice about DuckDB's own settings and our SQL is of no use to whoever wrote the query. */
  public static String withoutAdvice(String message) {
    return message
        .replaceFirst("(?s).*Invalid Input Error: ", "")
        .replaceFirst("(?s)\\s*(\nLINE \\d|\nPossible |\n\nUse \"SET|Use TRY\\().*", "");
  }

  /** The message without the words that mark it as this error. */
  public String removeFrom(String message) {
    return pattern.matcher(message).replaceFirst("");
  }
}
