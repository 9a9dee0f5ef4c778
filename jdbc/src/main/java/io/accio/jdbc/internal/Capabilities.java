package io.accio.jdbc.internal;

import com.google.common.base.Defaults;
import com.google.common.reflect.Reflection;
import io.accio.core.catalog.NameFilter;
import io.accio.jdbc.AccioDriver;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answers of {@link DatabaseMetaData} that never vary, whatever the arguments. Each is entered
 * by calling its method on {@link #answering}, so that the compiler checks it.
 */
final class Capabilities {
  private static final Map<Method, Object> ANSWERS = new HashMap<>();

  static {
    try {
      features();
      properties();
      emptyListings();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private Capabilities() {}

  /** What has not been entered is false, or zero for no known limit, or else null. */
  static @Nullable Object answer(Method method) {
    Object answer = ANSWERS.getOrDefault(method, Defaults.defaultValue(method.getReturnType()));
    return answer instanceof Listing listing ? listing.results() : answer;
  }

  private static DatabaseMetaData answering(Object answer) {
    return Reflection.newProxy(
        DatabaseMetaData.class,
        (proxy, method, arguments) -> {
          ANSWERS.put(method, answer);
          return answer instanceof Listing ? null : answer;
        });
  }

  private static void features() throws SQLException {
    DatabaseMetaData yes = answering(true);
    yes.supportsTransactions();
    yes.supportsMultipleTransactions();
    yes.supportsDataDefinitionAndDataManipulationTransactions();
    yes.supportsSavepoints();
    yes.supportsBatchUpdates();
    yes.supportsConvert();
    yes.supportsConvert(0, 0);
    yes.isCatalogAtStart();
    yes.nullsAreSortedHigh();
    yes.nullPlusNonNullIsNull();
    yes.storesLowerCaseIdentifiers();
    yes.supportsMixedCaseQuotedIdentifiers();
    yes.supportsCatalogsInDataManipulation();
    yes.supportsSchemasInDataManipulation();
    yes.supportsColumnAliasing();
    yes.supportsTableCorrelationNames();
    yes.supportsExpressionsInOrderBy();
    yes.supportsOrderByUnrelated();
    yes.supportsGroupBy();
    yes.supportsGroupByUnrelated();
    yes.supportsGroupByBeyondSelect();
    yes.supportsLikeEscapeClause();
    yes.supportsOuterJoins();
    yes.supportsFullOuterJoins();
    yes.supportsLimitedOuterJoins();
    yes.supportsSubqueriesInComparisons();
    yes.supportsSubqueriesInExists();
    yes.supportsSubqueriesInIns();
    yes.supportsSubqueriesInQuantifieds();
    yes.supportsCorrelatedSubqueries();
    yes.supportsUnion();
    yes.supportsUnionAll();
    yes.supportsNonNullableColumns();
    yes.supportsOpenCursorsAcrossCommit();
    yes.supportsOpenCursorsAcrossRollback();
    yes.supportsOpenStatementsAcrossCommit();
    yes.supportsOpenStatementsAcrossRollback();
    yes.locatorsUpdateCopy();
  }

  private static void properties() throws SQLException {
    String version = AccioDriver.MAJOR_VERSION + "." + AccioDriver.MINOR_VERSION;
    answering("Accio").getDatabaseProductName();
    answering("Accio JDBC driver").getDriverName();
    answering(version).getDatabaseProductVersion();
    answering(version).getDriverVersion();
    answering(AccioDriver.MAJOR_VERSION).getDatabaseMajorVersion();
    answering(AccioDriver.MAJOR_VERSION).getDriverMajorVersion();
    answering(AccioDriver.MINOR_VERSION).getDatabaseMinorVersion();
    answering(AccioDriver.MINOR_VERSION).getDriverMinorVersion();
    answering(4).getJDBCMajorVersion();
    answering(2).getJDBCMinorVersion();
    answering("\"").getIdentifierQuoteString();
    answering(String.valueOf(NameFilter.ESCAPE)).getSearchStringEscape();
    answering("$").getExtraNameCharacters();
    answering(".").getCatalogSeparator();
    answering("source").getCatalogTerm();
    answering("schema").getSchemaTerm();
    answering("function").getProcedureTerm();
    answering("ILIKE,ISNULL,LIMIT,NOTNULL,OFFSET").getSQLKeywords();
    // The functions meant here are those of the {fn} escape.
    answering(
            "abs,acos,asin,atan,atan2,ceiling,cos,cot,degrees,exp,floor,log,log10,mod,pi,power,"
                + "radians,rand,round,sign,sin,sqrt,tan,truncate")
        .getNumericFunctions();
    answering(
            "ascii,char,char_length,character_length,concat,lcase,left,length,locate,ltrim,"
                + "octet_length,position,repeat,replace,right,rtrim,space,substring,ucase")
        .getStringFunctions();
    answering("ifnull").getSystemFunctions();
    answering(
            "curdate,current_date,current_time,current_timestamp,curtime,dayname,dayofmonth,"
                + "dayofweek,dayofyear,extract,hour,minute,month,monthname,now,quarter,second,"
                + "timestampadd,timestampdiff,week,year")
        .getTimeDateFunctions();
    answering("").getUserName();
    answering(DatabaseMetaData.sqlStateSQL).getSQLStateType();
    answering(RowIdLifetime.ROWID_UNSUPPORTED).getRowIdLifetime();
    answering(Connection.TRANSACTION_READ_COMMITTED).getDefaultTransactionIsolation();
    answering(ResultSet.HOLD_CURSORS_OVER_COMMIT).getResultSetHoldability();
  }

  private static void emptyListings() throws SQLException {
    answering(Listing.of(Layouts.PROCEDURES)).getProcedures(null, null, null);
    answering(Listing.of(Layouts.PROCEDURE_COLUMNS)).getProcedureColumns(null, null, null, null);
    answering(Listing.of(Layouts.FUNCTIONS)).getFunctions(null, null, null);
    answering(Listing.of(Layouts.FUNCTION_COLUMNS)).getFunctionColumns(null, null, null, null);
    answering(Listing.of(Layouts.TABLE_PRIVILEGES)).getTablePrivileges(null, null, null);
    answering(Listing.of(Layouts.COLUMN_PRIVILEGES)).getColumnPrivileges(null, null, null, null);
    answering(Listing.of(Layouts.USER_TYPES)).getUDTs(null, null, null, null);
    answering(Listing.of(Layouts.SUPER_TYPES)).getSuperTypes(null, null, null);
    answering(Listing.of(Layouts.SUPER_TABLES)).getSuperTables(null, null, null);
    answering(Listing.of(Layouts.ATTRIBUTES)).getAttributes(null, null, null, null);
    answering(Listing.of(Layouts.PSEUDO_COLUMNS)).getPseudoColumns(null, null, null, null);

    answering(Listing.of(Layouts.ROW_IDENTIFIER)).getVersionColumns(null, null, null);
  }
}
