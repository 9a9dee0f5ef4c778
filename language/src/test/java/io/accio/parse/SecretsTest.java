package io.accio.parse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.accio.config.AccioException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @Test
  void hidesJustThePasswordOfARightStatement() {
    assertEquals(
        "CREATE USER ana WITH PASSWORD '***' LOGIN IN ROLE a, b; SELECT 'x'; alter role ana password '***'",
        Secrets.hiddenIn(
            "CREATE USER ana WITH PASSWORD 'it''s' LOGIN IN ROLE a, b; SELECT 'x'; alter role ana password $$b$$"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT password, 'x' FROM crm.\"user\" WHERE role = 'admin' GROUP BY 1",
        "ALTER USER ana PASSWORD NULL",
        "ALTER ROLE ana RENAME TO bob; SELECT 'x'",
        "CREATE ROLE staff NOLOGIN ROLE ana, bob"
      })
  void leavesOtherTextAlone(String sql) {
    assertEquals(sql, Secrets.hiddenIn(sql));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE USER ana PASSWORD hunter2",
        "CREATE USER ana PASSWORD \"hunter2\"",
        "CREATE USER ana PASSWORD = 'hunter2'",
        "CREATE USER ana PASSWORD 'hunter2",
        "CREATE USER ana PASSWORD 'it's hunter2'",
        "CREATE USER ana PASSWORD 'a' 'hunter2'",
        "CREATE USER ana PASSWORD 'hunter2' LOGIM",
        "CREATE USER ana PASSWORD 'hunter2' VALID UNTIL 'tomorrow'",
        "CREATE USER ana PASSWORD 'hunter2' PASSWORD 'hunter2'",
        "CREATE USER ana PASSWORD E'hunter2\\uZ'",
        "CREATE USER ana PASSWORD U&'hunter2'",
        "CREATE USER ana PASSWORD ‘hunter2’",
        "CREATE USER ana PASWORD 'hunter2'",
        "CREATE USER ana PASWORD hunter2",
        "CREATE USER ana 'hunter2'",
        "CREATE USER PASSWORD 'hunter2'",
        "CREATE USER 'ana'@'%' IDENTIFIED BY 'hunter2'",
        "ALTER USER ana IDENTIFIED BY hunter2",
        "ALTER USER ana SET PASSWORD 'hunter2'",
        "CRATE USER ana PASSWORD 'hunter2'",
        "CREATE USR ana PASSWORD 'hunter2'",
        "SET PASSWORD = 'hunter2' x",
        "CREATE USER MAPPING FOR ana SERVER s OPTIONS (password 'hunter2')",
        "PREPARE p AS CREATE USER ana PASSWORD 'hunter2'",
        "SELECT (; CREATE USER ana PASSWORD 'hunter2'"
      })
  void keepsThePasswordOfAWrongStatementOutOfItsTextAndItsError(String sql) {
    String error = assertThrows(AccioException.class, () -> Statement.parse(sql)).getMessage();

    assertFalse(error.contains("hunter"), error);
    assertFalse(Secrets.hiddenIn(sql).contains("hunter"), Secrets.hiddenIn(sql));
  }
}
