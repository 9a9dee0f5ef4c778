package io.accio.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EscapesTest extends ShopTestBase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          {d '2024-02-28'} + 2, {t '10:00:01'}                                # 2024-03-01|10:00:01
          id FROM shop.orders WHERE placed = {TS '2024-02-01 00:00:00.0'}     # 2
          id FROM shop.orders ORDER BY id {limit 1 offset 2}                  # 3
          'a_' LIKE 'a!_' {escape '!'}, 'ab' LIKE 'a!_' {escape '!'}          # t|f
          count(*) FROM {oj crm.customer c LEFT JOIN shop.orders o ON false}  # 3
          '{fn x}' /* {d */, $${d}$$ AS "{"                                   # {fn x}|{d}
          {fn ucase({fn concat(lower('A'), {fn char(98)})})}                  # AB
          {fn concat('a', NULL)} IS NULL, {fn length('a  ')}                  # t|1
          {fn ifnull(NULL, ARRAY[1, 2])}, {fn locate('c', 'abc')}             # {1,2}|3
          {fn log(1)}, {fn truncate(1.99, 1)}, {fn convert('7', SQL_INTEGER)} + 1 # 0|1.9|8
          {fn dayofweek({d '2024-03-03'})}, {fn monthname({d '2024-05-03'})}  # 1|May
          {fn second({ts '2024-03-03 01:02:03.9'})}                           # 3
          {fn timestampadd(SQL_TSI_MONTH, 1 + 1, {d '2023-12-31'})}           # 2024-02-29 00:00:00
          {fn timestampdiff(SQL_TSI_DAY, {d '2024-01-01'}, {ts '2024-01-03 23:00:00'})} # 2
          """)
  void meanWhatJdbcSays(String selected, String answer) throws SQLException {
    assertThat(select(selected)).containsExactly(answer);
  }

  @Test
  void keepTheOrderOfParameters() throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement("SELECT {fn locate(?, ?)} {limit ?}")) {
      statement.setString(1, "b");
      statement.setString(2, "ab");
      statement.setInt(3, 1);
      assertThat(lines(statement.executeQuery())).containsExactly("2");
    }
  }

  @Test
  void includeEveryFunctionThatTheMetaDataLists() throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();
    Map<String, String> unusual =
        Map.of(
            "pi|rand|cur.*|now", "",
            "atan2|mod|power|round|truncate|ifnull", "1, 1",
            "char|space", "65",
            "concat|locate", "'a', 'b'",
            "left|right|repeat", "'a', 1",
            "position", "'a' IN 'b'",
            "replace", "'a', 'b', 'c'",
            "substring", "'a', 1, 1",
            "extract", "year FROM now()",
            "timestampadd", "SQL_TSI_DAY, 1, now()");
    Map<String, String> usual =
        Map.of(
            meta.getNumericFunctions() + "," + meta.getSystemFunctions(),
            "1",
            meta.getStringFunctions(),
            "'a'",
            meta.getTimeDateFunctions().replace("timestampdiff,", ""),
            "now()");
    for (Map.Entry<String, String> family : usual.entrySet()) {
      for (String name : family.getKey().split(",", -1)) {
        String arguments =
            unusual.keySet().stream()
                .filter(name::matches)
                .findFirst()
                .map(unusual::get)
                .orElse(family.getValue());
        assertThat(select("{fn %s(%s)} IS NULL".formatted(name, arguments)))
            .as(name)
            .containsExactly("f");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          {d '2024-01-01'                               # This escape has no closing }
          1}                                            # Syntax error at }
          {x 1}                                         # starts a JDBC escape
          {                                             # starts a JDBC escape
          {fn}                                          # one call
          {fn abs(1) + abs(2)}                          # one call
          {call f()}                                    # Procedure calls are not supported
          {fn soundex('a')}                             # soundex is not supported
          {fn timestampdiff(SQL_TSI_YEAR, now(), now())} # supports only DAY, HOUR
          """)
  void thatAreWrongAreRefused(String selected, String message) {
    assertThatThrownBy(() -> select(selected)).hasMessageContaining(message);
  }

  @Test
  void cannotNestWithoutEnd() {
    assertThatThrownBy(() -> select("{oj ".repeat(100_000))).hasMessageContaining("too deeply");
  }

  private List<String> select(String selected) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return lines(statement.executeQuery("SELECT " + selected));
    }
  }
}
