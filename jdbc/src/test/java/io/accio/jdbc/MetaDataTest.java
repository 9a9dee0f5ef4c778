package io.accio.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class MetaDataTest extends ShopTestBase {
  @Test
  void showsSourcesAsCatalogs() throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();

    assertThat(lines(meta.getCatalogs())).containsExactly("crm", "shop");
    assertThat(lines(meta.getSchemas())).contains("main|crm", "public|shop");
    assertThat(lines(meta.getTables(null, "%", "%er%", null), "TABLE_CAT", "TABLE_NAME"))
        .contains("crm|customer", "shop|orders")
        .doesNotContain("shop|slow");
    assertThat(
            lines(
                meta.getColumns("shop", "public", "orders", "%\\_id"),
                "COLUMN_NAME",
                "ORDINAL_POSITION"))
        .containsExactly("customer_id|2");
    assertThat(
            lines(
                meta.getColumns("shop", null, "orders", "t_tal"),
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "IS_NULLABLE"))
        .containsExactly("numeric|10|2|YES");
    assertThat(lines(meta.getPrimaryKeys("shop", "public", "orders"), "COLUMN_NAME", "KEY_SEQ"))
        .containsExactly("id|1");
    assertThat(lines(meta.getTypeInfo(), "TYPE_NAME")).contains("text", "varchar", "timestamptz");
  }

  @Test
  void answersEveryQuestion() throws Exception {
    Map<Class<?>, Object> blanks = Map.of(int.class, 0, boolean.class, false);
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] arguments = Arrays.stream(method.getParameterTypes()).map(blanks::get).toArray();
      assertThat(method.invoke(connection.getMetaData(), arguments))
          .as(method.getName())
          .isNotNull();
    }
  }

  @Test
  void listsTheOtherSourcesWhenOneIsDown() throws SQLException {
    Properties properties = sources.properties();
    properties.setProperty("source.shop", sources.shop().as("nobody", "secret").url());
    try (Connection partly = DriverManager.getConnection("jdbc:accio:", properties)) {
      DatabaseMetaData meta = partly.getMetaData();
      assertThat(lines(meta.getTables("crm", null, null, null), "TABLE_NAME"))
          .containsExactly("customer");
      assertThat((Object) partly.getWarnings()).isNull();

      assertThat(lines(meta.getTables(null, null, null, null), "TABLE_NAME"))
          .containsExactly("customer");
      assertThat(partly.getWarnings().getMessage())
          .contains("leaves out source shop")
          .doesNotContain("secret");
      assertThatThrownBy(() -> meta.getSchemas("shop", null)).hasMessageContaining("shop");
      assertThat(partly.isValid(1)).isTrue();
    }
  }
}
