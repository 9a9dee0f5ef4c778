package io.accio.parse;

import io.accio.config.DeclaredTable;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Parses the descriptions of tables that a target engine already holds. */
public final class DeclaredTableParser {
  private DeclaredTableParser() {}

  /** Such as {@code vip(id integer, name text)}. */
  public static DeclaredTable table(String text) {
    return whole(
        text,
        tokens -> {
          List<String> name = new ArrayList<>();
          do {
            name.add(tokens.name().text());
          } while (tokens.accept("."));
          List<DeclaredTable.Field> columns =
              tokens.inParentheses(() -> tokens.commaList(() -> column(tokens)));
          return new DeclaredTable(name, columns, DeclaredTable.USUAL_ROWS);
        });
  }

  /** Such as {@code numeric(10,2)}. */
  public static SqlType type(String text) {
    return whole(text, tokens -> new TypeParser(tokens).knownType().type());
  }

  private static DeclaredTable.Field column(Tokens tokens) {
    String name = tokens.name().text();
    return new DeclaredTable.Field(name, new TypeParser(tokens).knownType().type().toString());
  }

  static <T> T whole(String text, Function<Tokens, T> parser) {
    Tokens tokens = QueryParser.tokens(text, SqlFlavor.JDBC);
    T parsed = parser.apply(tokens);
    if (tokens.peek().type() != Token.Type.END) {
      throw tokens.unexpected("nothing more");
    }
    return parsed;
  }
}
