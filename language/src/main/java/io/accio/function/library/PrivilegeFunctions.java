package io.accio.function.library;

import static io.accio.function.TypePattern.ANY;
import static io.accio.function.TypePattern.BOOLEAN;
import static io.accio.function.TypePattern.OID;
import static io.accio.function.TypePattern.SMALLINT;
import static io.accio.function.TypePattern.TEXT;
import static io.accio.function.TypePattern.TEXT_ARRAY;
import static io.accio.function.library.FunctionDefinition.function;
import static io.accio.function.library.FunctionDefinition.table;
import static io.accio.types.CatalogTypes.REGCLASS;
import static io.accio.types.CatalogTypes.REGNAMESPACE;
import static io.accio.types.CatalogTypes.REGPROCEDURE;
import static io.accio.types.CatalogTypes.REGROLE;
import static io.accio.types.CatalogTypes.REGTYPE;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.accio.catalog.CatalogLookup;
import io.accio.catalog.CatalogLookup.ObjectKind;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.function.TypePattern;
import io.accio.parse.Keywords;
import io.accio.types.ArrayText;
import io.accio.types.CatalogTypes;
import io.accio.types.RowText;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link CatalogFunctions} that tell of roles and their rights. */
final class PrivilegeFunctions {
  private static final List<String> ON_COLUMNS =
      List.of("SELECT", "INSERT", "UPDATE", "REFERENCES");

  /** With the letter that an {@code aclitem} has for each, in {@link #LETTERS}. */
  private static final List<String> PRIVILEGES =
      List.of(
          "INSERT SELECT UPDATE DELETE TRUNCATE REFERENCES TRIGGER EXECUTE USAGE CREATE TEMPORARY CONNECT"
              .split(" "));

  private static final String LETTERS = "arwdDxtXUCTc";
  private static final String ROLE = "(\"(?:[^\"]|\"\")*+\"|[^=/]*+)";
  private static final Pattern ITEM = Pattern.compile(ROLE + "=([a-zA-Z*]*+)/" + ROLE);

  private static final List<Inquiry> INQUIRIES =
      List.of(
          new Inquiry("has_table_privilege", REGCLASS, PRIVILEGES.subList(0, 7)),
          new Inquiry("has_any_column_privilege", REGCLASS, ON_COLUMNS),
          new Inquiry("has_schema_privilege", REGNAMESPACE, List.of("USAGE", "CREATE")),
          new Inquiry("has_function_privilege", REGPROCEDURE, List.of("EXECUTE")),
          new Inquiry("has_type_privilege", REGTYPE, List.of("USAGE")),
          new Inquiry("pg_has_role", REGROLE, List.of("USAGE", "MEMBER")));

  private PrivilegeFunctions() {}

  /** A function that asks whether a role has any of some privileges on one kind of object. */
  private record Inquiry(String name, SqlType object, List<String> privileges) {}

  /** Answers for a role, or for the statement's user, from the arguments after the role. */
  private interface Test {
    @Nullable Boolean apply(@Nullable Long role, CallArguments in, int first);
  }

  static List<FunctionDefinition> definitions() {
    List<FunctionDefinition> all = new ArrayList<>();
    for (TypePattern object : List.of(TEXT, OID)) {
      for (Inquiry inquiry : INQUIRIES) {
        all.addAll(
            forAnyRole(
                inquiry.name,
                List.of(object),
                (role, in, first) ->
                    has(role, in, inquiry, oid(in, first, inquiry.object, object))));
      }
      for (TypePattern column : List.of(TEXT, SMALLINT)) {
        all.addAll(
            forAnyRole(
                "has_column_privilege",
                List.of(object, column),
                (role, in, first) -> onColumn(role, in, first, column)));
      }
      all.addAll(
          forAnyRole(
              "has_database_privilege",
              List.of(object),
              (role, in, first) -> onDatabase(role, in, first, object)));
    }
    all.add(
        function("pg_get_userbyid", OID)
            .gives(arguments -> SqlType.NAME, in -> roleName(in, in.oid(0))));
    all.add(
        function("acldefault", ANY, OID)
            .gives(
                arguments -> SqlType.arrayOf(CatalogTypes.ACLITEM), PrivilegeFunctions::ofOwner));
    all.add(
        table("aclexplode", TEXT_ARRAY)
            .gives(
                arguments ->
                    SqlType.recordOf(
                        List.of("grantor", "grantee", "privilege_type", "is_grantable"),
                        List.of(SqlType.OID, SqlType.OID, SqlType.TEXT, SqlType.BOOLEAN)),
                in ->
                    in.array(0).elements().stream()
                        .filter(Objects::nonNull)
                        .flatMap(item -> grants(in, item))
                        .toList()));
    return all;
  }

  /** The forms with no role, with a role's name and with its oid. The privileges come last. */
  private static List<FunctionDefinition> forAnyRole(
      String name, List<TypePattern> object, Test test) {
    return List.of(
        function(name, parameters(List.of(), object)).gives(BOOLEAN, in -> test.apply(null, in, 0)),
        function(name, parameters(List.of(TEXT), object))
            .gives(BOOLEAN, in -> test.apply(role(in, in.text(0)), in, 1)),
        function(name, parameters(List.of(OID), object))
            .gives(BOOLEAN, in -> test.apply(in.oid(0), in, 1)));
  }

  private static TypePattern[] parameters(List<TypePattern> role, List<TypePattern> object) {
    return Stream.of(role, object, List.of(TEXT)).flatMap(List::stream).toArray(TypePattern[]::new);
  }

  /** The name of a schema or a role is given as it is, and any other as in SQL. */
  private static long oid(CallArguments in, int position, SqlType type, TypePattern given) {
    String text = in.text(position);
    boolean exact = given == TEXT && (type.equals(REGNAMESPACE) || type.equals(REGROLE));
    return in.objects().oid(type, exact ? Keywords.quote(text) : text);
  }

  private static long role(CallArguments in, String name) {
    return name.equals("public") ? 0 : in.objects().oid(REGROLE, Keywords.quote(name));
  }

  private static @Nullable Boolean has(
      @Nullable Long role, CallArguments in, Inquiry inquiry, long oid) {
    ObjectKind kind = Objects.requireNonNull(ObjectNames.KINDS.get(inquiry.object));
    List<String> asked = asked(in, inquiry.privileges);
    return in.objects().exists(kind, oid)
        ? asked.stream().anyMatch(each -> in.catalog().hasPrivilege(role, kind, oid, each))
        : null;
  }

  /** Rights are granted on whole tables. */
  private static @Nullable Boolean onColumn(
      @Nullable Long role, CallArguments in, int first, TypePattern column) {
    long table = in.objects().oid(REGCLASS, in.text(first));
    List<String> columns = in.catalog().columnNames(table);
    if (columns == null) {
      return null;
    } else if (column == TEXT) {
      ObjectFunctions.requireColumn(in, table, in.text(first + 1));
    } else if (in.integer(first + 1) < 1 || in.integer(first + 1) > columns.size()) {
      return null;
    }
    return has(role, in, new Inquiry("", REGCLASS, ON_COLUMNS), table);
  }

  private static @Nullable Boolean onDatabase(
      @Nullable Long role, CallArguments in, int first, TypePattern given) {
    List<String> asked = asked(in, List.of("CONNECT", "TEMPORARY", "TEMP", "CREATE"));
    if (given == TEXT && !in.text(first).equals(CatalogLookup.DATABASE)) {
      throw new AccioException(
          ErrorCode.UNKNOWN_DATABASE, "There is no database " + in.text(first) + ".");
    }
    return (given == OID && in.oid(first) != CatalogLookup.DATABASE_OID)
        ? null
        : asked.stream().anyMatch(each -> in.catalog().hasDatabasePrivilege(role, each));
  }

  /** The privileges in the last argument, in upper case. */
  private static List<String> asked(CallArguments in, List<String> known) {
    List<String> asked =
        Splitter.on(',').trimResults().splitToList(in.text(in.size() - 1).toUpperCase(Locale.ROOT));
    for (String privilege : asked) {
      FunctionErrors.require(
          known.contains(privilege.replaceFirst(" WITH (GRANT|ADMIN) OPTION$", "")),
          "\"%s\" is not among the privileges %s.".formatted(privilege, String.join(", ", known)));
    }
    return asked;
  }

  private static String roleName(CallArguments in, long role) {
    String name = in.catalog().name(ObjectKind.ROLE, role);
    return name == null ? "unknown (OID=" + role + ")" : unquoted(name);
  }

  private static String unquoted(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }

  /**
   * What an object with no list of its own grants to all and to its owner, by its kind's letter.
   */
  private static ArrayText ofOwner(CallArguments in) {
    List<String> letters =
        switch (in.text(0)) {
          case "c" -> List.of("", "");
          case "r" -> List.of("", "arwdDxt");
          case "s" -> List.of("", "rwU");
          case "n" -> List.of("", "UC");
          case "t" -> List.of("", "C");
          case "L" -> List.of("", "rw");
          case "F", "S" -> List.of("", "U");
          case "d" -> List.of("Tc", "CTc");
          case "f" -> List.of("X", "X");
          case "l", "T" -> List.of("U", "U");
          default -> throw FunctionErrors.invalid(in.text(0) + " stands for no kind of object.");
        };
    String owner = in.objects().name(REGROLE, in.oid(1));
    List<@Nullable String> items = new ArrayList<>();
    for (int i = 0; i < letters.size(); i++) {
      if (!letters.get(i).isEmpty()) {
        items.add((i == 0 ? "" : owner) + "=" + letters.get(i) + "/" + owner);
      }
    }
    return ArrayText.of(items);
  }

  /** A row for each privilege in an item such as {@code ana=r*w/accio}. */
  private static Stream<String> grants(CallArguments in, String text) {
    Matcher item = ITEM.matcher(text);
    FunctionErrors.require(ErrorCode.INVALID_TEXT, item.matches(), text + " is not an aclitem.");
    String granted = item.group(2);
    return Lists.charactersOf(LETTERS).stream()
        .filter(letter -> granted.indexOf(letter) >= 0)
        .map(
            letter ->
                RowText.of(
                    new ArrayList<>(
                        List.of(
                            roleIn(in, item.group(3)),
                            roleIn(in, item.group(1)),
                            PRIVILEGES.get(LETTERS.indexOf(letter)),
                            granted.contains(letter + "*") ? "t" : "f"))));
  }

  private static String roleIn(CallArguments in, String name) {
    return Long.toString(name.isEmpty() ? 0 : role(in, unquoted(name)));
  }
}
