package io.accio.types;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The table of types must say what PostgreSQL's own does. */
class PgTypeTest {
  private static Postgres postgres;

  @BeforeAll
  static void start() {
    postgres = new Postgres();
  }

  @Test
  void rowsAreThoseOfPgType() throws SQLException {
    List<PgType> types = builtIn();
    List<String> expected =
        postgres.evaluate(
            types.stream()
                .map(
                    type ->
                        "(SELECT concat_ws(' ', typname, oid::regtype, typlen, typcategory,"
                            + " typtype, typispreferred::text, typarray, typelem, typcollation,"
                            + " typinput, typoutput) FROM pg_type WHERE oid = %s)"
                                .formatted(type.oid()))
                .toList());
    assertThat(types)
        .map(
            type ->
                "%s %s %s %s %s %s %s %s %s %s %s"
                    .formatted(
                        type.name(),
                        type.sqlName(),
                        type.length(),
                        type.category(),
                        type.form(),
                        type.isPreferred(),
                        type.arrayOid(),
                        type.elementOid(),
                        type.collation(),
                        type.routine("in"),
                        type.routine("out")))
        .isEqualTo(expected);
  }

  @Test
  void modifiersAreShownAsByFormatType() throws SQLException {
    List<String> calls = new ArrayList<>();
    List<String> ours = new ArrayList<>();
    for (PgType type : builtIn()) {
      List<Integer> modifiers =
          type.name().contains("interval") ? List.of(-1, 0x7fff0003) : List.of(-1, 3, 6, 655366);
      for (int modifier : modifiers) {
        calls.add("format_type(%s, %s)".formatted(type.oid(), modifier));
        ours.add(type.sqlName(modifier));
      }
    }
    assertThat(ours).isEqualTo(postgres.evaluate(calls));
  }

  @Test
  void typesSurviveTheirOidsAndModifiers() {
    for (SqlType type :
        List.of(
            SqlType.numeric(15, 2),
            SqlType.varchar(7),
            SqlType.VARCHAR,
            SqlType.character(3),
            SqlType.bits(Kind.VARBIT, 9),
            SqlType.arrayOf(SqlType.varchar(7)),
            SqlType.arrayOf(SqlType.NAME),
            SqlType.RANGES.get(2),
            SqlType.CITEXT,
            CatalogTypes.XID,
            CatalogTypes.INT2VECTOR)) {
      assertThat(PgType.withOid(PgType.of(type).oid()).orElseThrow().type(PgType.modifierOf(type)))
          .contains(type);
    }
  }

  @Test
  void typesOfSourcesPassForBuiltInOnes() {
    SqlType mood = SqlType.enumOf(List.of("sad")).named("public.mood");
    assertThat(
            List.of(
                mood,
                SqlType.arrayOf(mood),
                SqlType.opaque("public.hstore"),
                SqlType.rowOf(List.of(mood)).named("public.pair"),
                SqlType.FLAG,
                Collation.named("de-x-icu").compared(SqlType.character(3))))
        .map(type -> PgType.of(type).name())
        .containsExactly("text", "_text", "text", "record", "int2", "bpchar");
  }

  private static List<PgType> builtIn() {
    return PgType.all().stream().filter(type -> !type.name().contains("citext")).toList();
  }
}
