package io.accio.parse;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import io.accio.types.Kind;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Parses the names of types. */
final class TypeParser {
  private static final int LONGEST_STRING = 10_485_760;
  private static final Map<String, String> ALIASES =
      Map.of(
          "boolean",
          "bool",
          "smallint",
          "int2",
          "int",
          "int4",
          "integer",
          "int4",
          "bigint",
          "int8",
          "real",
          "float4",
          "decimal",
          "numeric",
          "dec",
          "numeric",
          "char",
          "character",
          "nchar",
          "character");
  private static final Set<String> WITH_MODIFIERS =
      Set.of(
          "numeric",
          "float",
          "double",
          "character",
          "bpchar",
          "varchar",
          "bit",
          "varbit",
          "time",
          "timetz",
          "timestamp",
          "timestamptz");

  /** But for {@code "char"}, these stay opaque, as a source's own columns may have them. */
  private static final Set<String> NOT_PLAIN =
      Set.of("char", "xid", "cid", "aclitem", "pg_node_tree", "void", "unknown");

  private static final Map<String, SqlType> PLAIN = plainTypes();

  /** Those of {@code information_schema}, which stand for their base types. */
  private static final Map<String, SqlType> DOMAINS =
      Map.of(
          "sql_identifier", SqlType.NAME,
          "character_data", SqlType.VARCHAR,
          "yes_or_no", SqlType.varchar(3),
          "cardinal_number", SqlType.INTEGER);

  private final Tokens tokens;

  TypeParser(Tokens tokens) {
    this.tokens = tokens;
  }

  private static Map<String, SqlType> plainTypes() {
    Map<String, SqlType> types = new HashMap<>();
    for (PgType each : PgType.all()) {
      if (!WITH_MODIFIERS.contains(each.name()) && !NOT_PLAIN.contains(each.name())) {
        each.type()
            .filter(type -> type.kind() != Kind.ARRAY && type.kind() != Kind.VECTOR)
            .ifPresent(type -> types.put(each.name(), type));
      }
    }
    return Map.copyOf(types);
  }

  /** A cast to the type that comes next. An error about one that is unknown points at its name. */
  Expression cast(Expression value, int at) {
    int name = tokens.at();
    TypeName type = withDimensions(scalar(1));
    return new IntervalFields(tokens)
        .cast(value, type, type.type().kind() == Kind.OPAQUE ? name : at);
  }

  /** A type that Accio itself must know, such as that of a local table's column. */
  TypeName knownType() {
    int mark = tokens.mark();
    TypeName type = type();
    if (type.type().kind() == Kind.OPAQUE) {
      tokens.reset(mark);
      AccioException unknown = unknown(type.type().name());
      throw tokens.error(unknown.code(), unknown.problem()).withHint(unknown.hint().orElse(""));
    }
    return type;
  }

  static AccioException unknown(String name) {
    List<String> known =
        Stream.of(PLAIN.keySet(), WITH_MODIFIERS, ALIASES.keySet())
            .flatMap(Set::stream)
            .sorted()
            .toList();
    return new AccioException(ErrorCode.UNSUPPORTED, "The type " + name + " is not supported.")
        .withHint(Suggestions.didYouMean(name, known));
  }

  TypeName type() {
    TypeName type = scalar(1);
    if (new IntervalFields(tokens).follow(type)) {
      throw tokens.unsupported("An interval with fields outside a cast or a constant");
    }
    return withDimensions(type);
  }

  private TypeName withDimensions(TypeName type) {
    boolean array = tokens.accept("array");
    while (tokens.accept("[")) {
      if (tokens.peek().type() == Token.Type.NUMBER) {
        tokens.take();
      }
      tokens.expect("]");
      array = true;
    }
    if (array && type.type().kind() == Kind.OPAQUE) {
      return new TypeName(SqlType.opaque(type.type().name() + "[]"), type.label());
    }
    return array
        ? new TypeName(SqlType.arrayOf(type.type()), type.label(), type.secondDigits())
        : type;
  }

  /** The type in a constant such as {@code date '2020-01-01'}, if one comes next. */
  Optional<TypeName> beforeString() {
    String word = word();
    if (tokens.seesName() && tokens.peek(1).type() == Token.Type.STRING) {
      return Optional.of(scalar(0));
    }
    if (tokens.peek().type() != Token.Type.WORD
        || (!PLAIN.containsKey(word) && !WITH_MODIFIERS.contains(word))) {
      return Optional.empty();
    }
    int mark = tokens.mark();
    if (!tokens.peek(1).is("(") || tokens.peek(2).type() == Token.Type.NUMBER) {
      TypeName type = word.equals("double") && !tokens.peek(1).is("precision") ? null : scalar(0);
      if (type != null && (tokens.peek().type() == Token.Type.STRING)) {
        return Optional.of(type);
      }
    }
    tokens.reset(mark);
    return Optional.empty();
  }

  private String word() {
    return ALIASES.getOrDefault(tokens.peek().text(), tokens.peek().text());
  }

  private TypeName scalar(int defaultCharLength) {
    SqlType domain = DOMAINS.get(tokens.peek(2).text());
    if (domain != null && tokens.accept("information_schema", ".")) {
      return new TypeName(domain, tokens.take().text());
    } else if (tokens.accept("information_schema", ".", "time_stamp")) {
      return new TypeName(SqlType.TIMESTAMPTZ, "time_stamp", 2);
    }
    tokens.accept("pg_catalog", ".");
    boolean quoted = tokens.peek().type() == Token.Type.QUOTED_NAME;
    if (quoted && tokens.peek().text().equals("char")) {
      return new TypeName(SqlType.of(Kind.BYTE_CHAR), tokens.take().text());
    }
    String word = word();
    if (!PLAIN.containsKey(word) && !WITH_MODIFIERS.contains(word)) {
      if (tokens.peek().type() != Token.Type.WORD
          && tokens.peek().type() != Token.Type.QUOTED_NAME) {
        throw tokens.unexpected("a type");
      }
      return ofSource();
    }
    tokens.take();
    return switch (word) {
      case "numeric" -> new TypeName(numeric(), "numeric");
      case "double" -> {
        tokens.expect("precision");
        yield new TypeName(SqlType.DOUBLE, "float8");
      }
      case "float" ->
          modifier(53, 1, 53) <= 24
              ? new TypeName(SqlType.REAL, "float4")
              : new TypeName(SqlType.DOUBLE, "float8");
      case "varchar" -> varchar();
      case "character" -> tokens.accept("varying") ? varchar() : character(defaultCharLength);
      case "interval" -> {
        if (tokens.sees("(")) {
          throw tokens.unsupported("A cast that rounds the seconds of an interval");
        }
        yield new TypeName(SqlType.INTERVAL, word);
      }
      case "bpchar" -> character(0);
      case "bit" ->
          tokens.accept("varying")
              ? bits(Kind.VARBIT, 0)
              : bits(Kind.BIT, quoted ? 0 : defaultCharLength);
      case "varbit" -> bits(Kind.VARBIT, 0);
      case "time", "timetz", "timestamp", "timestamptz" -> time(word);
      default -> new TypeName(Objects.requireNonNull(PLAIN.get(word)), word);
    };
  }

  /** A name that a source may know, with its modifiers, as SQL that is safe to send. */
  private TypeName ofSource() {
    String label = tokens.label().text();
    String sql = Identifiers.quoteIfNeeded(label);
    if (tokens.accept(".")) {
      label = tokens.label().text();
      sql += "." + Identifiers.quoteIfNeeded(label);
    }
    if (tokens.sees("(")) {
      List<String> modifiers = tokens.inParentheses(() -> tokens.commaList(this::anyModifier));
      sql += "(" + String.join(", ", modifiers) + ")";
    }
    return new TypeName(SqlType.opaque(sql), label);
  }

  private String anyModifier() {
    return tokens.peek().type() == Token.Type.NUMBER
        ? tokens.take().text()
        : Identifiers.quoteIfNeeded(tokens.label().text());
  }

  private TypeName varchar() {
    int length = modifier(0, 1, LONGEST_STRING);
    return new TypeName(length == 0 ? SqlType.VARCHAR : SqlType.varchar(length), "varchar");
  }

  private TypeName character(int defaultLength) {
    return new TypeName(SqlType.character(modifier(defaultLength, 1, LONGEST_STRING)), "bpchar");
  }

  private TypeName bits(Kind kind, int defaultLength) {
    return new TypeName(
        SqlType.bits(kind, modifier(defaultLength, 1, LONGEST_STRING)), kind.sqlName());
  }

  private SqlType numeric() {
    if (!tokens.accept("(")) {
      return SqlType.NUMERIC;
    }
    int precision = number(1, 1000);
    int scale = tokens.accept(",") ? number(0, precision) : 0;
    tokens.expect(")");
    return SqlType.numeric(precision, scale);
  }

  private TypeName time(String word) {
    int digits = modifier(TypeName.ALL_SECOND_DIGITS, 0, TypeName.ALL_SECOND_DIGITS);
    boolean zoned = word.endsWith("tz") || tokens.accept("with", "time", "zone");
    tokens.accept("without", "time", "zone");
    if (!word.startsWith("timestamp")) {
      if (zoned && digits != TypeName.ALL_SECOND_DIGITS) {
        throw tokens.unsupported("A cast that rounds the seconds of a time with time zone");
      }
      return zoned
          ? new TypeName(SqlType.of(Kind.TIMETZ), "timetz")
          : new TypeName(SqlType.TIME, word, digits);
    }
    return zoned
        ? new TypeName(SqlType.TIMESTAMPTZ, "timestamptz", digits)
        : new TypeName(SqlType.TIMESTAMP, word, digits);
  }

  private int modifier(int absent, int least, int most) {
    return tokens.sees("(") ? tokens.inParentheses(() -> number(least, most)) : absent;
  }

  private int number(int least, int most) {
    String text = tokens.peek().text();
    if (tokens.peek().type() != Token.Type.NUMBER
        || !text.matches("\\d{1,9}")
        || Integer.parseInt(text) < least
        || Integer.parseInt(text) > most) {
      throw tokens.unexpected("a whole number from " + least + " to " + most);
    }
    return Integer.parseInt(tokens.take().text());
  }
}
