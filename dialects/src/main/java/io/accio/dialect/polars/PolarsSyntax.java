package io.accio.dialect.polars;

import static io.accio.dialect.Translation.anyCall;
import static io.accio.dialect.Translation.variadic;
import static io.accio.function.TypePattern.DOUBLE;
import static io.accio.function.TypePattern.STRING;
import static io.accio.function.TypePattern.TEXT;

import io.accio.algebra.Window;
import io.accio.dialect.Quotes;
import io.accio.dialect.Templates;
import io.accio.dialect.Translation;
import io.accio.dialect.checked.CheckedSyntax;
import io.accio.dialect.checked.LikePatterns;
import io.accio.function.Call;
import io.accio.types.SqlType;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The SQL of Polars' {@code SQLContext}. */
final class PolarsSyntax extends CheckedSyntax {
  private static final PolarsPrimitives SQL = new PolarsPrimitives();
  private static final Set<Feature> MISSING =
      EnumSet.of(Feature.EXISTS, Feature.LATERAL, Feature.GROUPING_SETS, Feature.VALUES);

  /** Enough for a quotient times a constant, and leaving 16 digits before the point. */
  private static final int DECIMALS_OF_A_KEY = 22;

  PolarsSyntax() {
    super(SQL, translations());
  }

  @Override
  public boolean supports(Feature feature) {
    return !MISSING.contains(feature);
  }

  /** Given more than equalities, Polars silently makes any join an inner one. */
  @Override
  public boolean joinsOnAnyCondition() {
    return false;
  }

  /** Its running aggregates do not take in a row's peers, and a window sorts NULLs as it likes. */
  @Override
  public boolean allows(Window.Over over) {
    return over.order().isEmpty() && over.frame() == null && over.measure().filter() == null;
  }

  @Override
  public boolean allowsBranch(String sql) {
    return !sql.contains("'division by zero'") && !sql.contains("'more than one row");
  }

  @Override
  public String identifier(String name) {
    return Quotes.between("\"", name);
  }

  @Override
  public String export(SqlType type) {
    return SQL.cast("{0}", type);
  }

  @Override
  protected String quote(String text) {
    return Quotes.string(text);
  }

  @Override
  protected String temporal(SqlType stored, String text) {
    return stored.kind().name() + " " + quote(text);
  }

  @Override
  protected String floatKey() {
    return "{0}";
  }

  @Override
  protected String numericKey() {
    return SQL.unless(
        SQL.decimals("{0}") + " > " + DECIMALS_OF_A_KEY,
        "numeric out of range: it has too many decimals to compare",
        SQL.decimal("{0}", DECIMALS_OF_A_KEY));
  }

  private static List<Translation> translations() {
    return List.of(
        variadic("~~", STRING, TEXT).asOptional(PolarsSyntax::like),
        Translation.call("starts_with", TEXT, TEXT).asItIs(),
        Translation.call("octet_length", STRING).as(SQL.cast("octet_length({0})", SqlType.INTEGER)),
        anyCall("min").when(call -> isOwnKey(call.result())).as("min({0}){over}"),
        anyCall("max").when(call -> isOwnKey(call.result())).as("max({0}){over}"),
        anyCall("any_value").as("min({0}){over}"),
        anyCall("bool_and").as("min({0}){over}"),
        anyCall("bool_or").as("max({0}){over}"),
        Translation.call("sum", DOUBLE).as("sum({0}){over}"),
        Translation.call("avg", DOUBLE).as("avg({0}){over}"));
  }

  /** Its own LIKE has no escapes. */
  private static Optional<String> like(Call call) {
    return LikePatterns.respell(
            call,
            ".*",
            ".",
            plain ->
                Character.isLetterOrDigit(plain)
                    ? Character.toString(plain)
                    : "\\x{" + Integer.toHexString(plain) + "}")
        .map(pattern -> "{0} ~ " + Templates.escape("'(?s)^" + pattern + "$'"));
  }
}
