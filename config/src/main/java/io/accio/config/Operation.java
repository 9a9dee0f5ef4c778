package io.accio.config;

/** The kinds of work that have a cost factor and, most of them, can be kept from a source. */
public enum Operation {
  SCAN,
  FILTER,
  PROJECT,
  JOIN,
  AGGREGATE,
  SORT,
  LIMIT,
  WINDOW,
  UNION,
  TRANSFER
}
