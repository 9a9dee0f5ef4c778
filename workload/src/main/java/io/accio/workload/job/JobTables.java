package io.accio.workload.job;

import com.google.common.collect.Lists;
import io.accio.workload.TableDefinition;
import io.accio.workload.TableDefinition.Column;
import java.util.List;
import java.util.Set;

/** The 21 tables, with their columns in the order of IMDb's files. */
final class JobTables {
  private static final Column INDEX = varchar("imdb_index", 12);
  private static final Column IMDB_ID = integer("imdb_id");
  private static final Column DIGEST = varchar("md5sum", 32);
  private static final Column NAME = required(text("name"));
  private static final Column TITLE = required(text("title"));
  private static final Column INFO = required(text("info"));
  private static final Column NOTE = text("note");
  private static final Column MOVIE = key("movie_id");
  private static final Column PERSON = key("person_id");
  private static final Column INFO_TYPE = key("info_type_id");
  private static final Column KIND = key("kind_id");
  private static final Column YEAR = integer("production_year");
  private static final Column SERIES = integer("episode_of_id");
  private static final Column SEASON = integer("season_nr");
  private static final Column EPISODE = integer("episode_nr");
  private static final Column SOUND = varchar("phonetic_code", 5);
  private static final Column SOUND_CF = varchar("name_pcode_cf", 5);
  private static final Column SOUND_NF = varchar("name_pcode_nf", 5);
  private static final Column SOUND_SURNAME = varchar("surname_pcode", 5);

  static final List<TableDefinition> DEFINITIONS =
      List.of(
          table("aka_name", PERSON, NAME, INDEX, SOUND_CF, SOUND_NF, SOUND_SURNAME, DIGEST),
          table(
              "aka_title",
              MOVIE,
              TITLE,
              INDEX,
              KIND,
              YEAR,
              SOUND,
              SERIES,
              SEASON,
              EPISODE,
              NOTE,
              DIGEST),
          table(
              "cast_info",
              PERSON,
              MOVIE,
              integer("person_role_id"),
              NOTE,
              integer("nr_order"),
              key("role_id")),
          table("char_name", NAME, INDEX, IMDB_ID, SOUND_NF, SOUND_SURNAME, DIGEST),
          table("comp_cast_type", required(varchar("kind", 32))),
          table(
              "company_name",
              NAME,
              varchar("country_code", 255),
              IMDB_ID,
              SOUND_NF,
              varchar("name_pcode_sf", 5),
              DIGEST),
          table("company_type", required(varchar("kind", 32))),
          table("complete_cast", integer("movie_id"), key("subject_id"), key("status_id")),
          table("info_type", required(varchar("info", 32))),
          table("keyword", required(text("keyword")), SOUND),
          table("kind_type", required(varchar("kind", 15))),
          table("link_type", required(varchar("link", 32))),
          table("movie_companies", MOVIE, key("company_id"), key("company_type_id"), NOTE),
          table("movie_info", MOVIE, INFO_TYPE, INFO, NOTE),
          table("movie_info_idx", MOVIE, INFO_TYPE, INFO, NOTE),
          table("movie_keyword", MOVIE, key("keyword_id")),
          table("movie_link", MOVIE, key("linked_movie_id"), key("link_type_id")),
          table(
              "name",
              NAME,
              INDEX,
              IMDB_ID,
              varchar("gender", 1),
              SOUND_CF,
              SOUND_NF,
              SOUND_SURNAME,
              DIGEST),
          table("person_info", PERSON, INFO_TYPE, INFO, NOTE),
          table("role_type", required(varchar("role", 32))),
          table(
              "title",
              TITLE,
              INDEX,
              KIND,
              YEAR,
              IMDB_ID,
              SOUND,
              SERIES,
              SEASON,
              EPISODE,
              varchar("series_years", 49),
              DIGEST));

  /** The references to large tables. */
  private static final Set<String> INDEXED =
      Set.of(
          "movie_id", "linked_movie_id", "person_id", "person_role_id", "company_id", "keyword_id");

  private JobTables() {}

  static List<String> foreignKeyIndexes() {
    return DEFINITIONS.stream()
        .flatMap(
            table ->
                table.columns().stream()
                    .filter(column -> INDEXED.contains(column.name()))
                    .map(column -> "CREATE INDEX ON " + table.name() + " (" + column.name() + ")"))
        .toList();
  }

  private static TableDefinition table(String name, Column... afterId) {
    return new TableDefinition(name, Lists.asList(key("id"), afterId), List.of("id"));
  }

  private static Column key(String name) {
    return required(integer(name));
  }

  private static Column integer(String name) {
    return new Column(name, "integer");
  }

  private static Column text(String name) {
    return new Column(name, "text");
  }

  private static Column varchar(String name, int length) {
    return new Column(name, "varchar(" + length + ")");
  }

  private static Column required(Column column) {
    return new Column(column.name(), column.type() + " NOT NULL");
  }
}
