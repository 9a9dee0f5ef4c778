package io.accio.dialect.postgres;

import static io.accio.dialect.Templates.aggregate;
import static io.accio.dialect.Translation.anyCall;
import static io.accio.dialect.Translation.call;
import static io.accio.function.TypePattern.BOUND;
import static io.accio.function.TypePattern.RANGE;
import static io.accio.function.TypePattern.STRING;
import static io.accio.function.TypePattern.TEXT;
import static io.accio.function.TypePattern.TEXT_ARRAY;
import static java.util.stream.Collectors.joining;

import io.accio.dialect.Templates;
import io.accio.dialect.Translation;
import io.accio.function.Call;
import io.accio.function.Overload;
import io.accio.function.Role;
import io.accio.function.TypePattern;
import io.accio.function.library.DatePart;
import io.accio.function.library.Library;
import io.accio.types.Collation;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The {@linkplain Library library} in PostgreSQL. All of it is PostgreSQL's own, so a call is
 * written as it is unless it has a syntax of its own or the database's locale could change its
 * result. {@link PostgresCollations} adds the collations.
 */
final class PostgresLibrary {
  private static final Set<String> NEW_IN_15 =
      Set.of("regexp_like", "regexp_count", "regexp_instr", "regexp_substr");

  /**
   * A server may lack the extension unaccent, and each version of it has other rules. A name has a
   * collation of its own, and its length counts the bytes of the server's encoding.
   */
  private static final Set<String> NEVER_SENT = Set.of("unaccent", "name");

  private static final Pattern LOCAL_NAMES = Pattern.compile("(?i)tm");
  private static final Pattern LOCAL_SIGNS = Pattern.compile("(?i)[dgls]");

  private PostgresLibrary() {}

  static List<Translation> translations() {
    List<Translation> all = new ArrayList<>(ownSyntax());
    all.addAll(patternTest("~~", "{0} LIKE {1}"));
    all.addAll(patternTest("~~*", "{0} ILIKE {1}"));
    all.addAll(patternTest("similar", "{0} SIMILAR TO {1}"));
    for (Overload overload : Library.overloads()) {
      all.add(
          anyCall(overload.name())
              .when(call -> TypePattern.matchAll(overload.parameters(), overload.variadic(), call))
              .asOptional(call -> template(overload, call)));
    }
    return all;
  }

  private static List<Translation> ownSyntax() {
    return List.of(
        call("lower", RANGE).asItIs(),
        call("upper", RANGE).asItIs(),
        // A domain's column is not of the bounds' very type until it is cast.
        call("@>", RANGE, BOUND).as(call -> "{0} @> CAST({1} AS " + call.type(1) + ")"),
        call("<@", BOUND, RANGE).as(call -> "CAST({0} AS " + call.type(0) + ") <@ {1}"),
        anyCall("normalize").as("pg_catalog.normalize({*})"),
        anyCall("extract").as(PostgresLibrary::extract),
        anyCall("array").as("ARRAY[{*}]"),
        anyCall("round_seconds").as(PostgresLibrary::roundingCast),
        anyCall("slice")
            .as(call -> "({0})[{1}:{2}]" + (call.arguments().size() > 3 ? "[{3}:{4}]" : "")),
        anyCall("subscript").as(call -> "({0})[" + laterArguments(call, "][") + "]"));
  }

  private static List<Translation> patternTest(String name, String template) {
    return List.of(
        call(name, STRING, TEXT).as(template),
        call(name, STRING, TEXT, TEXT).as(template + " ESCAPE {2}"));
  }

  private static Optional<String> template(Overload overload, Call call) {
    String name = call.name();
    if (needsVersion15(call) || mayMatchByLocale(call) || NEVER_SENT.contains(name)) {
      return Optional.empty();
    }
    if (overload.role() == Role.AGGREGATE) {
      return Optional.of(gathering(call));
    }
    if (!Character.isLetter(name.charAt(0))) {
      return Optional.of(operator(call));
    }
    return Optional.of(name + "({*})").filter(template -> !mayFollowLocale(call));
  }

  /** A source may be PostgreSQL 14, whose {@code regexp_replace} takes no starting position. */
  private static boolean needsVersion15(Call call) {
    return NEW_IN_15.contains(call.name())
        || (call.name().equals("regexp_replace")
            && call.arguments().size() > 3
            && call.type(3).kind().isInteger());
  }

  /** A JSON path's {@code like_regex} always has the database's own collation. */
  private static boolean mayMatchByLocale(Call call) {
    return call.arguments().size() > 1
        && call.type(1).kind() == Kind.JSONPATH
        && call.constant(1).map(path -> path.contains("like_regex")).orElse(true);
  }

  private static boolean mayFollowLocale(Call call) {
    if (!Set.of("to_char", "to_number", "to_date", "to_timestamp").contains(call.name())
        || call.arguments().size() < 2) {
      return false;
    }
    boolean ofNumber = call.type(0).kind().isNumber() || call.result().kind().isNumber();
    Pattern local = ofNumber ? LOCAL_SIGNS : LOCAL_NAMES;
    return call.constant(1).map(picture -> local.matcher(picture).find()).orElse(true);
  }

  private static String operator(Call call) {
    if (call.arguments().size() == 1) {
      return call.name() + "{0}";
    }
    // An array of varchar is one of text to us, but PostgreSQL has no operator between the two.
    boolean ofText =
        call.arguments().stream()
            .allMatch(each -> TEXT_ARRAY.matches(Collation.without(each.type())));
    String operand = ofText ? "CAST({%d} AS text[])" : "{%d}";
    return operand.replace("%d", "0") + " " + call.name() + " " + operand.replace("%d", "1");
  }

  /** With DISTINCT, what is sorted must be written just as the argument is. */
  private static String gathering(Call call) {
    if (call.arguments().size() > 1) {
      return call.name() + "({*}{order}){over}";
    }
    SqlType type = call.type(0);
    Kind kind = type.kind() == Kind.ARRAY ? type.elementType().kind() : type.kind();
    return kind == Kind.ENUM
        ? call.name() + "({0}{order}){over}"
        : aggregate(call.name(), kind.isString() || kind == Kind.COLLATED ? "{0:order}" : "{0}");
  }

  private static String roundingCast(Call call) {
    IntFunction<String> cast =
        digits ->
            "CAST({0} AS %s(%s))"
                .formatted(call.result().kind().name().toLowerCase(Locale.ROOT), digits);
    return call.constant(1)
        .map(digits -> cast.apply(Integer.parseInt(digits)))
        .orElseGet(
            () ->
                IntStream.rangeClosed(0, 6)
                    .mapToObj(digits -> " WHEN " + digits + " THEN " + cast.apply(digits))
                    .collect(joining("", "CASE {1}", " END")));
  }

  private static String extract(Call call) {
    return call.constant(0)
        .flatMap(DatePart::named)
        .map(part -> "EXTRACT(" + part.sqlName() + " FROM {1})")
        .orElse("pg_catalog.extract({*})");
  }

  private static String laterArguments(Call call, String separator) {
    return IntStream.range(1, call.arguments().size())
        .mapToObj(Templates::argument)
        .collect(joining(separator));
  }
}
