package io.accio.function.library;

import static io.accio.function.TypePattern.ANY;
import static io.accio.function.TypePattern.BIGINT;
import static io.accio.function.TypePattern.BOOLEAN;
import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.TypePattern.OID;
import static io.accio.function.TypePattern.TEXT;
import static io.accio.function.library.FunctionDefinition.function;
import static io.accio.function.library.FunctionDefinition.table;
import static io.accio.types.CatalogTypes.REGCLASS;

import io.accio.catalog.CatalogLookup.ObjectKind;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.function.TypePattern;
import io.accio.types.ArrayText;
import io.accio.types.SqlType;
import io.accio.types.TypeCode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link CatalogFunctions} that find objects, and give their definitions and sizes. */
final class ObjectFunctions {
  /** These describe kinds of object that Accio has none of, and so find nothing for any oid. */
  private static final List<String> WITHOUT_OBJECTS =
      List.of(
          "pg_get_triggerdef",
          "pg_get_ruledef",
          "pg_get_partkeydef",
          "pg_get_partition_constraintdef",
          "pg_get_statisticsobjdef",
          "pg_get_statisticsobjdef_columns",
          "pg_get_function_sqlbody",
          "pg_relation_filepath");

  private static final List<String> KINDS_WITHOUT_OBJECTS =
      List.of(
          "conversion",
          "opclass",
          "operator",
          "opfamily",
          "statistics_obj",
          "ts_config",
          "ts_dict",
          "ts_parser",
          "ts_template");

  private ObjectFunctions() {}

  static List<FunctionDefinition> definitions() {
    return Stream.of(names(), texts(), Stream.of(OID, TEXT).flatMap(ObjectFunctions::ofRelation))
        .flatMap(family -> family)
        .toList();
  }

  private static Stream<FunctionDefinition> names() {
    List<FunctionDefinition> all = new ArrayList<>();
    all.add(
        function(CatalogFunctions.CAST, ANY, TEXT, TEXT)
            .gives(
                TEXT,
                in ->
                    in.objects()
                        .cast(TypeCode.parse(in.text(1)), TypeCode.parse(in.text(2)), in.text(0))));
    for (SqlType type : ObjectNames.KINDS.keySet()) {
      all.add(function("to_" + type, TEXT).gives(arguments -> type, in -> named(in, type)));
    }
    all.add(
        function("current_schema")
            .gives(
                arguments -> SqlType.NAME,
                in -> in.catalog().searchPath(false).stream().findFirst().orElse(null)));
    all.add(
        function("current_schemas", BOOLEAN)
            .gives(
                arguments -> SqlType.arrayOf(SqlType.NAME),
                in -> ArrayText.of(new ArrayList<>(in.catalog().searchPath(in.truth(0, true))))));
    all.add(visibility("table", ObjectKind.RELATION));
    all.add(visibility("type", ObjectKind.TYPE));
    all.add(visibility("function", ObjectKind.FUNCTION));
    all.add(visibility("collation", ObjectKind.COLLATION));
    for (String kind : KINDS_WITHOUT_OBJECTS) {
      all.add(function("pg_" + kind + "_is_visible", OID).gives(BOOLEAN, in -> null));
    }
    return all.stream();
  }

  /** A stored expression is its SQL already, and no definition has a prettier form. */
  private static Stream<FunctionDefinition> texts() {
    return Stream.concat(
        Stream.of(
            function("pg_get_expr", TEXT, OID).optional(BOOLEAN).gives(TEXT, in -> in.text(0)),
            function("pg_get_indexdef", OID)
                .gives(TEXT, in -> in.catalog().indexDefinition(in.oid(0), 0)),
            function("pg_get_indexdef", OID, INTEGER, BOOLEAN)
                .gives(TEXT, in -> in.catalog().indexDefinition(in.oid(0), in.integer(1))),
            function("pg_get_constraintdef", OID)
                .optional(BOOLEAN)
                .gives(TEXT, in -> in.catalog().constraintDefinition(in.oid(0))),
            function("pg_get_viewdef", OID, INTEGER)
                .gives(TEXT, in -> in.catalog().viewDefinition(in.oid(0))),
            function("pg_get_function_arguments", OID)
                .gives(TEXT, in -> in.catalog().functionArguments(in.oid(0))),
            function("pg_get_function_identity_arguments", OID)
                .gives(TEXT, in -> in.catalog().functionArguments(in.oid(0))),
            function("pg_get_function_result", OID)
                .gives(TEXT, in -> in.catalog().functionResult(in.oid(0))),
            function("pg_get_serial_sequence", TEXT, TEXT).gives(TEXT, ObjectFunctions::sequence),
            // Only relations and their columns have comments.
            function("obj_description", OID)
                .optional(TEXT)
                .gives(
                    TEXT,
                    in ->
                        in.text(1, "pg_class").equals("pg_class")
                            ? in.catalog().comment(in.oid(0), 0)
                            : null),
            function("col_description", OID, INTEGER)
                .gives(TEXT, in -> in.catalog().comment(in.oid(0), in.integer(1))),
            function("shobj_description", OID, TEXT).gives(TEXT, in -> null)),
        WITHOUT_OBJECTS.stream()
            .map(name -> function(name, OID).optional(BOOLEAN).gives(TEXT, in -> null)));
  }

  /** PostgreSQL's take a regclass, to which both an oid and a name convert. */
  private static Stream<FunctionDefinition> ofRelation(TypePattern relation) {
    return Stream.of(
        function("pg_get_viewdef", relation)
            .optional(BOOLEAN)
            .gives(TEXT, in -> in.catalog().viewDefinition(relation(in))),
        function("pg_relation_size", relation).optional(TEXT).gives(BIGINT, ObjectFunctions::fork),
        function("pg_table_size", relation).gives(BIGINT, in -> in.catalog().size(relation(in))),
        function("pg_total_relation_size", relation).gives(BIGINT, ObjectFunctions::totalSize),
        function("pg_indexes_size", relation)
            .gives(BIGINT, in -> in.catalog().indexesSize(relation(in))),
        function("pg_relation_is_publishable", relation).gives(BOOLEAN, in -> ifExists(in, false)),
        // No relation is shown as partitioned.
        table("pg_partition_ancestors", relation)
            .gives(arguments -> REGCLASS, in -> ifExists(in, List.of())),
        table("pg_partition_tree", relation)
            .gives(
                arguments ->
                    SqlType.recordOf(
                        List.of("relid", "parentrelid", "isleaf", "level"),
                        List.of(REGCLASS, REGCLASS, SqlType.BOOLEAN, SqlType.INTEGER)),
                in -> ifExists(in, List.of())));
  }

  private static FunctionDefinition visibility(String word, ObjectKind kind) {
    return function("pg_" + word + "_is_visible", OID)
        .gives(BOOLEAN, in -> in.catalog().isVisible(kind, in.oid(0)));
  }

  private static @Nullable String named(CallArguments in, SqlType type) {
    try {
      Long oid = in.objects().find(type, in.text(0));
      return oid == null ? null : in.objects().name(type, oid);
    } catch (AccioException e) {
      if (e.code() == ErrorCode.AMBIGUOUS_FUNCTION) {
        return null;
      }
      throw e;
    }
  }

  private static long relation(CallArguments in) {
    return in.objects().oid(REGCLASS, in.text(0));
  }

  private static @Nullable Object ifExists(CallArguments in, Object value) {
    return in.objects().exists(ObjectKind.RELATION, relation(in)) ? value : null;
  }

  private static @Nullable Long totalSize(CallArguments in) {
    Long table = in.catalog().size(relation(in));
    Long indexes = in.catalog().indexesSize(relation(in));
    return table == null || indexes == null ? null : table + indexes;
  }

  private static @Nullable Object fork(CallArguments in) {
    return switch (in.text(1, "main")) {
      case "main" -> in.catalog().size(relation(in));
      case "fsm", "vm", "init" -> ifExists(in, 0);
      default -> throw FunctionErrors.invalid("A relation's forks are main, fsm, vm and init.");
    };
  }

  /** The catalog shows no sequences. */
  private static @Nullable String sequence(CallArguments in) {
    requireColumn(in, relation(in), in.text(1));
    return null;
  }

  static void requireColumn(CallArguments in, long relation, String column) {
    List<String> columns = in.catalog().columnNames(relation);
    if (columns == null || !columns.contains(column)) {
      throw new AccioException(
          ErrorCode.UNKNOWN_COLUMN,
          "There is no column %s in %s.".formatted(column, in.objects().name(REGCLASS, relation)));
    }
  }
}
