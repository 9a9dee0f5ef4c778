package io.accio.parse;

import io.accio.config.ErrorCode;
import io.accio.parse.AccessStatement.Password;
import io.accio.parse.AccessStatement.RoleOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses CREATE, ALTER and DROP of users and roles. */
final class RoleParser {
  /** The options that ask for what Accio lacks. */
  private static final List<String> REFUSED =
      List.of(
          "createdb",
          "createrole",
          "noinherit",
          "replication",
          "bypassrls",
          "valid until",
          "connection limit",
          "admin",
          "sysid",
          "unencrypted",
          "set",
          "reset",
          "in database",
          "add user",
          "drop user");

  private final Tokens tokens;
  private @Nullable Boolean login;
  private @Nullable Boolean superuser;
  private @Nullable Password password;

  RoleParser(Tokens tokens) {
    this.tokens = tokens;
  }

  /** A role that exists, perhaps as CURRENT_USER. */
  static Name role(Tokens tokens) {
    return Keywords.USER_NAMES.contains(tokens.peek().text()) ? tokens.label() : tokens.name();
  }

  static List<Name> roles(Tokens tokens) {
    return tokens.commaList(() -> role(tokens));
  }

  /** Null if no such statement starts here. */
  @Nullable Statement statement() {
    if (tokens.accept("reassign", "owned", "by")) {
      List<Name> roles = roles(tokens);
      tokens.expect("to");
      return new AccessStatement.ReassignOwned(roles, role(tokens));
    } else if (tokens.sees("drop", "owned")) {
      throw tokens
          .unsupported("DROP OWNED")
          .withHint(
              "DROP ROLE takes a role's grants with it. Use REASSIGN OWNED for what it owns.");
    } else if (tokens.sees("alter", "default", "privileges")) {
      throw tokens
          .unsupported("ALTER DEFAULT PRIVILEGES")
          .withHint("GRANT SELECT ON SCHEMA also covers the tables that a schema gains later.");
    } else if (Stream.of("create", "alter", "drop").noneMatch(tokens::sees)
        || Stream.of("user", "role", "group").noneMatch(tokens.peek(1)::is)) {
      return null;
    }

    Token verb = tokens.take();
    Token noun = tokens.take();
    if (tokens.sees("mapping", "for") || tokens.sees("mapping", "if")) {
      throw tokens.unsupported("A user mapping");
    } else if (verb.is("drop")) {
      boolean ifExists = tokens.accept("if", "exists");
      return new AccessStatement.DropRoles(roles(tokens), ifExists);
    }
    return verb.is("create") ? create(noun.is("user")) : alter();
  }

  private Statement create(boolean isUser) {
    Name name = tokens.name();
    List<Name> memberOf = new ArrayList<>();
    List<Name> members = new ArrayList<>();
    tokens.accept("with");
    while (!atEnd()) {
      if (tokens.accept("in", "role") || tokens.accept("in", "group")) {
        memberOf.addAll(roles(tokens));
      } else if (tokens.acceptAny("role", "user").isPresent()) {
        members.addAll(roles(tokens));
      } else {
        option();
      }
    }
    return new AccessStatement.CreateRole(
        name,
        new RoleOptions(Objects.requireNonNullElse(login, isUser), superuser, password),
        memberOf,
        members);
  }

  private Statement alter() {
    if (tokens.sees("all")) {
      throw tokens.unsupported("ALTER ROLE ALL");
    }

    Name role = role(tokens);
    Name newName = tokens.accept("rename", "to") ? tokens.name() : null;
    if (newName == null) {
      tokens.accept("with");
      while (!atEnd()) {
        option();
      }
    }
    return new AccessStatement.AlterRole(
        role, new RoleOptions(login, superuser, password), newName);
  }

  private void option() {
    if (tokens.sees("login") || tokens.sees("nologin")) {
      requireUnset(login);
      login = tokens.take().is("login");
    } else if (tokens.sees("superuser") || tokens.sees("nosuperuser")) {
      requireUnset(superuser);
      superuser = tokens.take().is("superuser");
    } else if (tokens.sees("password") || tokens.sees("encrypted", "password")) {
      requireUnset(password);
      tokens.accept("encrypted");
      tokens.take();
      password = password();
    } else if (!acceptDefault()) {
      throw REFUSED.stream()
          .filter(option -> tokens.sees(option.split(" ")))
          .findFirst()
          .map(option -> tokens.unsupported("For a role, " + option.toUpperCase(Locale.ROOT)))
          .orElseGet(() -> tokens.unexpected("an option such as PASSWORD, LOGIN or SUPERUSER"));
    }
  }

  /** These say what holds for every role. */
  private boolean acceptDefault() {
    return tokens
        .acceptAny("inherit", "nocreatedb", "nocreaterole", "noreplication", "nobypassrls")
        .isPresent();
  }

  private Password password() {
    if (tokens.accept("null")) {
      return new Password(null);
    } else if (tokens.peek().type() != Token.Type.STRING) {
      throw tokens.unexpected("a password in single quotes, or NULL");
    }
    return new Password(tokens.take().text());
  }

  private void requireUnset(@Nullable Object option) {
    if (option != null) {
      throw tokens.error(ErrorCode.SYNTAX, "This option repeats or contradicts an earlier one.");
    }
  }

  private boolean atEnd() {
    return tokens.sees(";") || tokens.peek().type() == Token.Type.END;
  }
}
