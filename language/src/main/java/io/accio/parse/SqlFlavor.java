package io.accio.parse;

/** What a caller may write beside PostgreSQL's own SQL. */
public enum SqlFlavor {
  /** JDBC's {@code ?} for a parameter and its escapes in braces, and the shell's commands. */
  JDBC,
  /** Nothing, so {@code ?} is always an operator. A statement may be empty. */
  POSTGRES
}
