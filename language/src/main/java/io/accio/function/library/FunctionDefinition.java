package io.accio.function.library;

import static java.util.stream.Collectors.joining;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.function.Argument;
import io.accio.function.Builtin;
import io.accio.function.Call;
import io.accio.function.CollatedCalls;
import io.accio.function.Overload;
import io.accio.function.TypePattern;
import io.accio.types.ArrayText;
import io.accio.types.Jsonb;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import io.accio.types.TypeCode;
import java.time.DateTimeException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function's overloads together with the Java code that computes them:
 *
 * <pre>{@code
 * function("btrim", TEXT).optional(TEXT).gives(TEXT, in -> trim(in.text(0), in.text(1, " ")))
 * }</pre>
 */
final class FunctionDefinition {
  /** Gives a Java value or its canonical text; a table function gives a list of them. */
  interface Body {
    @Nullable Object apply(CallArguments in);
  }

  private static final Set<Kind> TEMPORAL =
      Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ, Kind.INTERVAL);

  private final String name;
  private final String word;
  private final List<TypePattern> required;
  private final BiFunction<String, TypePattern[], Overload.Builder> role;
  private List<TypePattern> optional = List.of();
  private Function<Overload.Builder, Overload.Builder> options = Function.identity();
  private boolean seesNulls;
  private boolean seesTypes;
  private boolean seesResultType;
  private boolean seesCatalog;
  private Function<List<Argument>, SqlType> result = arguments -> SqlType.UNKNOWN;
  private SqlType printedAs = SqlType.UNKNOWN;
  private @Nullable Body body;

  private FunctionDefinition(
      String name,
      String word,
      TypePattern[] required,
      BiFunction<String, TypePattern[], Overload.Builder> role) {
    this.name = name;
    this.word = word;
    this.required = List.of(required);
    this.role = role;
  }

  static FunctionDefinition function(String name, TypePattern... parameters) {
    return operator(name, unqualified(name), parameters);
  }

  /** The word stands for the symbol in the builtin's name. */
  static FunctionDefinition operator(String symbol, String word, TypePattern... parameters) {
    return new FunctionDefinition(symbol, word, parameters, Overload::scalar);
  }

  static FunctionDefinition table(String name, TypePattern... parameters) {
    return new FunctionDefinition(name, unqualified(name), parameters, Overload::table);
  }

  static FunctionDefinition aggregate(String name, TypePattern... parameters) {
    return new FunctionDefinition(name, name, parameters, Overload::aggregate);
  }

  /** Further parameters, which a call may leave off from the right. */
  FunctionDefinition optional(TypePattern... parameters) {
    optional = List.of(parameters);
    return this;
  }

  FunctionDefinition with(UnaryOperator<Overload.Builder> option) {
    options = options.andThen(option);
    return this;
  }

  FunctionDefinition alias(String... names) {
    return with(overload -> overload.alias(names));
  }

  FunctionDefinition variadic() {
    return with(Overload.Builder::variadic);
  }

  FunctionDefinition seeingNulls() {
    seesNulls = true;
    return with(Overload.Builder::nonStrict);
  }

  /** Lets the body ask for {@link CallArguments#type}. */
  FunctionDefinition seeingTypes() {
    seesTypes = true;
    return this;
  }

  /** Gives the body the code of the result's type as one more argument. */
  FunctionDefinition seeingResultType() {
    seesResultType = true;
    return this;
  }

  /** Lets the body ask for {@link CallArguments#catalog}. */
  FunctionDefinition seeingCatalog() {
    seesCatalog = true;
    return this;
  }

  /** For a function with no Java code, which every engine computes itself. */
  FunctionDefinition gives(TypePattern type) {
    SqlType exact = type.type().orElseThrow();
    printedAs = exact;
    result = arguments -> exact;
    return this;
  }

  FunctionDefinition gives(TypePattern type, Body code) {
    body = code;
    return gives(type);
  }

  /** For a result whose type depends on the call. The body must give it as text. */
  FunctionDefinition gives(Function<List<Argument>, SqlType> rule, Body code) {
    body = code;
    result = rule;
    return this;
  }

  Stream<Overload> overloads() {
    Builtin builtin = body == null ? null : builtin(body);
    return IntStream.rangeClosed(0, optional.size())
        .mapToObj(count -> Stream.concat(required.stream(), optional.stream().limit(count)))
        .map(parameters -> options.apply(role.apply(name, parameters.toArray(TypePattern[]::new))))
        .map(overload -> builtin == null ? overload : overload.computedBy(builtin, this::details))
        .map(overload -> overload.returns(result));
  }

  private static String unqualified(String name) {
    return name.substring(name.indexOf('.') + 1);
  }

  private boolean knowsLetters() {
    return CollatedCalls.knowsLetters(
        name, required.stream().map(each -> each.type().orElse(SqlType.UNKNOWN)).toList());
  }

  private List<String> details(Call call) {
    if (knowsLetters()) {
      return List.of(CollatedCalls.collation(call).name());
    } else if (seesResultType) {
      return List.of(TypeCode.of(call.result()));
    }
    return seesTypes
        ? call.arguments().stream().map(argument -> TypeCode.of(argument.type())).toList()
        : List.of();
  }

  private Builtin builtin(Body code) {
    String suffix =
        Stream.concat(required.stream(), optional.stream())
            .map(parameter -> "_" + parameter.name().toLowerCase(Locale.ROOT))
            .collect(joining());
    boolean collated = knowsLetters();
    return Builtin.nonStrict(
        word + suffix,
        texts -> {
          CallArguments in =
              collated
                  ? CallArguments.collated(texts)
                  : seesCatalog
                      ? CallArguments.withCatalog(texts)
                      : new CallArguments(texts, seesTypes);
          try {
            return !seesNulls && in.hasNull() ? null : print(code.apply(in));
          } catch (ArithmeticException | DateTimeException overflow) {
            ErrorCode state =
                TEMPORAL.contains(printedAs.kind())
                    ? ErrorCode.DATETIME_OUT_OF_RANGE
                    : ErrorCode.OUT_OF_RANGE;
            throw new AccioException(state, "The result of " + name + " is out of range.");
          }
        });
  }

  private @Nullable String print(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (value instanceof List<?> rows) {
      return new Jsonb.Items(rows.stream().map(row -> JsonText.string(print(row))).toList())
          .toString();
    }
    boolean printsItself =
        value instanceof String || value instanceof ArrayText || value instanceof Jsonb;
    return printsItself ? value.toString() : TextForm.format(printedAs, value);
  }
}
