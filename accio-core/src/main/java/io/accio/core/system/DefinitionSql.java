package io.accio.core.system;

import static java.util.stream.Collectors.joining;

import io.accio.core.system.objects.CatalogConstraint;
import io.accio.core.system.objects.CatalogRelation;
import io.accio.core.system.objects.CatalogRelations;
import io.accio.parse.Identifiers;
import io.accio.source.detail.TableDetails.Deferral;
import io.accio.source.detail.TableDetails.ForeignKey;
import io.accio.source.detail.TableDetails.Index;
import io.accio.source.detail.TableDetails.IndexPart;
import io.accio.source.detail.TableDetails.Uniqueness;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes indexes and constraints as PostgreSQL prints them. */
final class DefinitionSql {
  private static final String NULLS_NOT_DISTINCT = " NULLS NOT DISTINCT";
  private static final Map<Character, String> ACTIONS =
      Map.of('r', "RESTRICT", 'c', "CASCADE", 'n', "SET NULL", 'd', "SET DEFAULT");

  private DefinitionSql() {}

  /** For a position from 1, only that column or expression. */
  static String ofIndex(CatalogRelation relation, Index index, int position) {
    if (position != 0) {
      return position < 0 || position > index.parts().size()
          ? ""
          : sql(index.parts().get(position - 1));
    }
    String parts =
        index.parts().stream()
            .map(part -> sql(part) + (part.descending() ? " DESC" : ""))
            .collect(joining(", "));
    return "CREATE %sINDEX %s ON %s USING %s"
        .formatted(
            index.uniqueness() == Uniqueness.NONE ? "" : "UNIQUE ",
            Identifiers.quoteIfNeeded(index.name()),
            relation.table().qualifiedName(),
            Objects.requireNonNullElse(
                index.specification(),
                index.method()
                    + " ("
                    + parts
                    + ")"
                    + (index.condition() == null ? "" : " WHERE " + index.condition())));
  }

  static String ofConstraint(CatalogConstraint constraint, CatalogRelations relations) {
    String sql;
    if (constraint instanceof CatalogConstraint.Foreign foreign) {
      ForeignKey key = foreign.key();
      sql =
          "FOREIGN KEY %s REFERENCES %s%s"
                  .formatted(
                      list(key.columns()),
                      relations.sqlName(foreign.target()),
                      list(key.targetColumns()))
              + (key.matchesFully() ? " MATCH FULL" : "")
              + action("UPDATE", key.onUpdate())
              + action("DELETE", key.onDelete());
    } else if (constraint instanceof CatalogConstraint.Key key) {
      List<String> included =
          key.index().parts().stream().filter(IndexPart::included).map(IndexPart::text).toList();
      sql =
          (key.kind() == 'p' ? "PRIMARY KEY" : "UNIQUE")
              + (takesNullsForEqual(key.index()) ? NULLS_NOT_DISTINCT : "")
              + " "
              + list(key.columns())
              + (included.isEmpty() ? "" : " INCLUDE " + list(included));
    } else {
      sql = "CHECK (" + ((CatalogConstraint.Condition) constraint).check().condition() + ")";
    }
    return sql
        + (constraint.deferral() == Deferral.NEVER ? "" : " DEFERRABLE")
        + (constraint.deferral() == Deferral.BY_DEFAULT ? " INITIALLY DEFERRED" : "")
        + (constraint.valid() ? "" : " NOT VALID");
  }

  static boolean takesNullsForEqual(Index index) {
    return index.specification() != null
        && index.specification().contains(")" + NULLS_NOT_DISTINCT);
  }

  private static String sql(IndexPart part) {
    return part.isColumn() ? Identifiers.quoteIfNeeded(part.text()) : part.text();
  }

  private static String list(List<String> columns) {
    return columns.stream().map(Identifiers::quoteIfNeeded).collect(joining(", ", "(", ")"));
  }

  private static String action(String event, char code) {
    return ACTIONS.containsKey(code) ? " ON " + event + " " + ACTIONS.get(code) : "";
  }
}
