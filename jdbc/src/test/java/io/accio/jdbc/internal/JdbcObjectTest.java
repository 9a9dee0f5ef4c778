package io.accio.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JdbcObjectTest {
  /** The check that {@code @Override} would make, were there no proxy in between. */
  @Test
  void everyPublicMethodImplementsOneOfItsInterface() throws NoSuchMethodException {
    Map<Class<?>, Class<?>> interfaces =
        Map.of(
            AccioArray.class, Array.class,
            ParameterArray.class, Array.class,
            AccioConnection.class, Connection.class,
            AccioDatabaseMetaData.class, DatabaseMetaData.class,
            AccioParameterMetaData.class, ParameterMetaData.class,
            AccioPreparedStatement.class, PreparedStatement.class,
            AccioResultSet.class, ResultSet.class,
            AccioResultSetMetaData.class, ResultSetMetaData.class,
            AccioStatement.class, Statement.class);
    for (Map.Entry<Class<?>, Class<?>> pair : interfaces.entrySet()) {
      for (Method own : pair.getKey().getDeclaredMethods()) {
        if (Modifier.isPublic(own.getModifiers()) && !own.getName().equals("toString")) {
          Method declared = pair.getValue().getMethod(own.getName(), own.getParameterTypes());
          assertThat(own.getReturnType()).as(own.toString()).isEqualTo(declared.getReturnType());
        }
      }
    }
  }
}
