package io.accio.config;

import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A failure that is fit to show a user: what went wrong, where, and what to do next. Each part is a
 * field, and {@link #getMessage()} joins them into one text.
 *
 * <p>One failure may reach many threads, so the {@code with…} methods return a copy. The copy is a
 * plain {@code AccioException} with the same cause.
 */
public class AccioException extends RuntimeException {
  private static final long serialVersionUID = 2L;

  /** The source, table and column at fault and the place in the data, as far as they are known. */
  private record Origin(
      @Nullable String source,
      @Nullable String table,
      @Nullable String column,
      @Nullable String context)
      implements Serializable {}

  private final ErrorCode code;
  private final String problem;
  private final String hint;
  private final @Nullable TextPosition position;
  private final Origin origin;

  public AccioException(ErrorCode code, String problem) {
    this(code, problem, null);
  }

  public AccioException(ErrorCode code, String problem, @Nullable Throwable cause) {
    this(code, problem, "", null, new Origin(null, null, null, null), cause);
  }

  /** Lets a subclass take all its fields from another failure. */
  protected AccioException(AccioException fields) {
    this(
        fields.code,
        fields.problem,
        fields.hint,
        fields.position,
        fields.origin,
        fields.getCause());
  }

  private AccioException(
      ErrorCode code,
      String problem,
      String hint,
      @Nullable TextPosition position,
      Origin origin,
      @Nullable Throwable cause) {
    super(problem, cause);
    this.code = code;
    this.problem = problem;
    this.hint = hint;
    this.position = position;
    this.origin = origin;
  }

  public ErrorCode code() {
    return code;
  }

  public String sqlState() {
    return code.sqlState();
  }

  /** What went wrong, without the hint and the position. */
  public String problem() {
    return problem;
  }

  /** What to do next, or what may have been meant. */
  public Optional<String> hint() {
    return hint.isEmpty() ? Optional.empty() : Optional.of(hint);
  }

  /** The place in the SQL text that was given. */
  public Optional<TextPosition> position() {
    return Optional.ofNullable(position);
  }

  public Optional<String> source() {
    return Optional.ofNullable(origin.source());
  }

  public Optional<String> table() {
    return Optional.ofNullable(origin.table());
  }

  public Optional<String> column() {
    return Optional.ofNullable(origin.column());
  }

  /** What was being read when it failed, such as {@code COPY prices, line 7, column day}. */
  public Optional<String> context() {
    return Optional.ofNullable(origin.context());
  }

  /** Adds sentences to the hint. An empty text adds nothing. */
  public AccioException withHint(String advice) {
    String joined = (hint + " " + advice.strip()).strip();
    return new AccioException(code, problem, joined, position, origin, getCause());
  }

  public AccioException withPosition(@Nullable TextPosition place) {
    return new AccioException(code, problem, hint, place, origin, getCause());
  }

  public AccioException withSource(@Nullable String source) {
    return withOrigin(new Origin(source, origin.table(), origin.column(), origin.context()));
  }

  public AccioException withTable(@Nullable String table) {
    return withOrigin(new Origin(origin.source(), table, origin.column(), origin.context()));
  }

  public AccioException withColumn(@Nullable String column) {
    return withOrigin(new Origin(origin.source(), origin.table(), column, origin.context()));
  }

  public AccioException withContext(String context) {
    return withOrigin(new Origin(origin.source(), origin.table(), origin.column(), context));
  }

  /** The same failure in a caller's words. It keeps the other fields, and has this as its cause. */
  public AccioException restated(ErrorCode newCode, String newProblem) {
    return new AccioException(newCode, newProblem, hint, position, origin, this);
  }

  /** The problem, then the hint, then the position on lines of its own. */
  @Override
  public String getMessage() {
    String separator = problem.matches("(?s).*[.?:]") ? " " : ". ";
    return problem
        + (hint.isEmpty() ? "" : separator + hint)
        + (position == null ? "" : "\n" + position);
  }

  private AccioException withOrigin(Origin other) {
    return new AccioException(code, problem, hint, position, other, getCause());
  }
}
