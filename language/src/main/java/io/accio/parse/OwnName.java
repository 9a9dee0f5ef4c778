package io.accio.parse;

import io.accio.config.ErrorCode;
import java.util.List;

/**
 * The name of something that Accio holds, perhaps after {@code [accio.]public} or {@code pg_temp}.
 */
public record OwnName(List<Name> parts) {
  private static final String DATABASE = "accio";
  private static final String TEMPORARY = "pg_temp";

  static OwnName parse(Tokens tokens) {
    if (tokens.peek().text().equals(DATABASE) && tokens.peek(1).is(".") && tokens.peek(3).is(".")) {
      tokens.label();
      tokens.take();
    }
    if (!tokens.peek(1).is(".")) {
      return new OwnName(List.of(tokens.name()));
    } else if (!List.of("public", TEMPORARY).contains(tokens.peek().text())
        || tokens.peek(3).is(".")) {
      throw tokens
          .error(ErrorCode.NOT_ALLOWED, "Accio never changes a source.")
          .withHint("Name a view or a local table, which has no prefix.");
    }
    Name schema = tokens.label();
    tokens.take();
    return new OwnName(List.of(schema, tokens.label()));
  }

  /** Without its schema. */
  public Name name() {
    return parts.get(parts.size() - 1);
  }

  public String text() {
    return name().text();
  }

  public int at() {
    return parts.get(0).at();
  }

  public boolean isTemporary() {
    return parts.size() == 2 && parts.get(0).text().equals(TEMPORARY);
  }

  OwnName asTemporary() {
    return new OwnName(List.of(new Name(TEMPORARY, true, at()), name()));
  }
}
