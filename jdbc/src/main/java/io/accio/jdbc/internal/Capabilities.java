package io.accio.jdbc.internal;

import io.accio.jdbc.AccioDriver;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The answers of {@link DatabaseMetaData} that never vary. */
final class Capabilities {
  /** Every other question of yes or no is answered with no. */
  private static final Set<String> YES =
      Set.of(
          "supportsTransactions",
          "supportsMultipleTransactions",
          "supportsDataManipulationTransactionsOnly",
          "supportsBatchUpdates",
          "supportsConvert",
          "isCatalogAtStart",
          "nullsAreSortedHigh",
          "nullPlusNonNullIsNull",
          "storesLowerCaseIdentifiers",
          "supportsMixedCaseQuotedIdentifiers",
          "supportsCatalogsInDataManipulation",
          "supportsSchemasInDataManipulation",
          "supportsColumnAliasing",
          "supportsTableCorrelationNames",
          "supportsExpressionsInOrderBy",
          "supportsOrderByUnrelated",
          "supportsGroupBy",
          "supportsGroupByUnrelated",
          "supportsGroupByBeyondSelect",
          "supportsLikeEscapeClause",
          "supportsOuterJoins",
          "supportsFullOuterJoins",
          "supportsLimitedOuterJoins",
          "supportsSubqueriesInComparisons",
          "supportsSubqueriesInExists",
          "supportsSubqueriesInIns",
          "supportsSubqueriesInQuantifieds",
          "supportsCorrelatedSubqueries",
          "supportsUnion",
          "supportsUnionAll",
          "supportsNonNullableColumns",
          "supportsOpenCursorsAcrossCommit",
          "supportsOpenCursorsAcrossRollback",
          "supportsOpenStatementsAcrossCommit",
          "supportsOpenStatementsAcrossRollback",
          "locatorsUpdateCopy");

  private Capabilities() {}

  /** Null for a method that it does not know. */
  static @Nullable Object answer(Method method, @Nullable Object[] arguments) {
    String name = method.getName();
    return switch (name) {
      case "getDatabaseProductName" -> "Accio";
      case "getDriverName" -> "Accio JDBC driver";
      case "getDatabaseProductVersion", "getDriverVersion" ->
          AccioDriver.MAJOR_VERSION + "." + AccioDriver.MINOR_VERSION;
      case "getDatabaseMajorVersion", "getDriverMajorVersion" -> AccioDriver.MAJOR_VERSION;
      case "getDatabaseMinorVersion", "getDriverMinorVersion" -> AccioDriver.MINOR_VERSION;
      case "getJDBCMajorVersion" -> 4;
      case "getJDBCMinorVersion" -> 2;
      case "getIdentifierQuoteString" -> "\"";
      case "getSearchStringEscape" -> String.valueOf(NameFilter.ESCAPE);
      case "getExtraNameCharacters" -> "$";
      case "getCatalogSeparator" -> ".";
      case "getCatalogTerm" -> "source";
      case "getSchemaTerm" -> "schema";
      case "getProcedureTerm" -> "function";
      case "getSQLKeywords" -> "ILIKE,ISNULL,LIMIT,NOTNULL,OFFSET";
      // The functions meant here are those of the {fn} escape.
      case "getNumericFunctions" ->
          "abs,acos,asin,atan,atan2,ceiling,cos,cot,degrees,exp,floor,log,log10,mod,pi,power,"
              + "radians,rand,round,sign,sin,sqrt,tan,truncate";
      case "getStringFunctions" ->
          "ascii,char,char_length,character_length,concat,lcase,left,length,locate,ltrim,"
              + "octet_length,position,repeat,replace,right,rtrim,space,substring,ucase";
      case "getSystemFunctions" -> "ifnull";
      case "getTimeDateFunctions" ->
          "curdate,current_date,current_time,current_timestamp,curtime,dayname,dayofmonth,"
              + "dayofweek,dayofyear,extract,hour,minute,month,monthname,now,quarter,second,"
              + "timestampadd,timestampdiff,week,year";
      case "getUserName" -> "";
      case "getSQLStateType" -> DatabaseMetaData.sqlStateSQL;
      case "getRowIdLifetime" -> RowIdLifetime.ROWID_UNSUPPORTED;
      case "getDefaultTransactionIsolation" -> Connection.TRANSACTION_READ_COMMITTED;
      case "getResultSetHoldability" -> ResultSet.HOLD_CURSORS_OVER_COMMIT;
      case "supportsTransactionIsolationLevel" ->
          !is(arguments[0], Connection.TRANSACTION_SERIALIZABLE);
      case "supportsResultSetHoldability" -> is(arguments[0], ResultSet.HOLD_CURSORS_OVER_COMMIT);
      case "supportsResultSetType" -> is(arguments[0], ResultSet.TYPE_FORWARD_ONLY);
      case "supportsResultSetConcurrency" ->
          is(arguments[0], ResultSet.TYPE_FORWARD_ONLY)
              && is(arguments[1], ResultSet.CONCUR_READ_ONLY);
      case "getMaxLogicalLobSize" -> 0L;
      default -> {
        if (method.getReturnType() == boolean.class) {
          yield YES.contains(name);
        }
        // Zero says that there is no known limit.
        yield name.startsWith("getMax") ? 0 : null;
      }
    };
  }

  private static boolean is(@Nullable Object argument, int constant) {
    return argument instanceof Integer given && given == constant;
  }
}
