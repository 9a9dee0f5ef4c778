package io.accio.function.library;

import static io.accio.function.TypePattern.BIGINT;
import static io.accio.function.TypePattern.BOOLEAN;
import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.TypePattern.OID;
import static io.accio.function.TypePattern.TEXT;
import static io.accio.function.TypePattern.TEXT_ARRAY;
import static io.accio.function.library.FunctionDefinition.function;
import static io.accio.function.library.FunctionDefinition.table;

import com.google.common.base.Ascii;
import io.accio.catalog.CatalogLookup;
import io.accio.catalog.CatalogLookup.ObjectKind;
import io.accio.config.ErrorCode;
import io.accio.parse.Keywords;
import io.accio.setting.SearchPath;
import io.accio.setting.Settings;
import io.accio.types.CatalogTypes;
import io.accio.types.RowText;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@link CatalogFunctions} that tell of the database as a whole. */
final class ServerFunctions {
  private static final String OWN_ENCODING = "UTF8";

  /** In the order of the numbers that PostgreSQL gives them. */
  private static final List<String> ENCODINGS =
      List.of(
          """
          SQL_ASCII EUC_JP EUC_CN EUC_KR EUC_TW EUC_JIS_2004 UTF8 MULE_INTERNAL LATIN1 LATIN2 LATIN3
          LATIN4 LATIN5 LATIN6 LATIN7 LATIN8 LATIN9 LATIN10 WIN1256 WIN1258 WIN866 WIN874 KOI8R
          WIN1251 WIN1252 ISO_8859_5 ISO_8859_6 ISO_8859_7 ISO_8859_8 WIN1250 WIN1253 WIN1254
          WIN1255 WIN1257 KOI8U SJIS BIG5 GBK UHC GB18030 JOHAB SHIFT_JIS_2004
          """
              .split("\\s+"));

  private ServerFunctions() {}

  static List<FunctionDefinition> definitions() {
    return List.of(
        function("version").gives(TEXT, in -> "PostgreSQL " + Settings.SERVER_VERSION),
        function("current_database").gives(arguments -> SqlType.NAME, in -> CatalogLookup.DATABASE),
        // Pools call it when they take a connection back. No session can have taken such a lock.
        function("pg_advisory_unlock_all").gives(TEXT, in -> ""),
        function("getdatabaseencoding").gives(arguments -> SqlType.NAME, in -> OWN_ENCODING),
        function("pg_client_encoding").gives(arguments -> SqlType.NAME, in -> OWN_ENCODING),
        function("pg_encoding_to_char", INTEGER)
            .gives(arguments -> SqlType.NAME, in -> encoding(in.integer(0))),
        function("pg_char_to_encoding", TEXT)
            .gives(
                INTEGER,
                in ->
                    ENCODINGS.stream()
                        .map(ServerFunctions::letters)
                        .toList()
                        .indexOf(letters(in.text(0)))),
        function(CatalogFunctions.SETTING, TEXT, BOOLEAN, TEXT_ARRAY)
            .gives(TEXT, ServerFunctions::setting),
        function("pg_my_temp_schema")
            .gives(
                OID,
                in ->
                    Objects.requireNonNullElse(
                        in.catalog().oid(ObjectKind.SCHEMA, SearchPath.TEMPORARY), 0L)),
        function("pg_is_in_recovery").gives(BOOLEAN, in -> false),
        // A session is shown no temporary tables but its own.
        function("pg_is_other_temp_schema", OID).gives(BOOLEAN, in -> false),
        function("pg_tablespace_location", OID).gives(TEXT, in -> ""),
        // The data lies in the sources, so these sizes are unknown.
        function("pg_database_size", OID).gives(BIGINT, in -> null),
        function("pg_database_size", TEXT).gives(BIGINT, in -> null),
        function("pg_tablespace_size", OID).gives(BIGINT, in -> null),
        function("pg_tablespace_size", TEXT).gives(BIGINT, in -> null),
        // As in PostgreSQL with track_counts off.
        function("pg_stat_get_numscans", OID).gives(BIGINT, in -> 0),
        table("pg_options_to_table", TEXT_ARRAY)
            .gives(
                arguments ->
                    SqlType.recordOf(
                        List.of("option_name", "option_value"),
                        List.of(SqlType.TEXT, SqlType.TEXT)),
                in ->
                    in.array(0).elements().stream()
                        .filter(Objects::nonNull)
                        .map(ServerFunctions::option)
                        .toList()),
        table("pg_get_keywords")
            .gives(
                arguments ->
                    SqlType.recordOf(
                        List.of("word", "catcode", "barelabel", "catdesc", "baredesc"),
                        List.of(
                            SqlType.TEXT,
                            CatalogTypes.BYTE_CHAR,
                            SqlType.BOOLEAN,
                            SqlType.TEXT,
                            SqlType.TEXT)),
                in -> Keywords.restricted().stream().map(ServerFunctions::keyword).toList()));
  }

  private static @Nullable String setting(CallArguments in) {
    List<@Nullable String> pairs = in.array(2).elements();
    String name = Ascii.toLowerCase(in.text(0));
    for (int i = 0; i < pairs.size(); i += 2) {
      if (name.equals(pairs.get(i))) {
        return pairs.get(i + 1);
      }
    }
    FunctionErrors.require(
        ErrorCode.UNKNOWN_OBJECT, in.truth(1, false), "There is no setting " + in.text(0) + ".");
    return null;
  }

  private static String encoding(int number) {
    return number >= 0 && number < ENCODINGS.size() ? ENCODINGS.get(number) : "";
  }

  private static String letters(String name) {
    return name.replaceAll("[^a-zA-Z0-9]", "").toUpperCase(Locale.ROOT);
  }

  private static String option(String text) {
    int equals = text.indexOf('=');
    List<@Nullable String> fields = new ArrayList<>();
    fields.add(equals < 0 ? text : text.substring(0, equals));
    fields.add(equals < 0 ? null : text.substring(equals + 1));
    return RowText.of(fields);
  }

  private static String keyword(String word) {
    List<@Nullable String> fields = new ArrayList<>(List.of(word));
    fields.addAll(
        Keywords.isReserved(word)
            ? List.of("R", "f", "reserved", "requires AS")
            : List.of(
                "C", "t", "unreserved (cannot be function or type name)", "can be bare label"));
    return RowText.of(fields);
  }
}
