package io.accio.jdbc.internal;

import java.sql.ResultSet;
import org.jspecify.annotations.Nullable;

/** The columns that JDBC prescribes for each listing, as {@link Listing#of} takes them. */
final class Layouts {
  private static final String TABLE = "TABLE_CAT TABLE_SCHEM TABLE_NAME ";
  private static final String TYPE = "TYPE_CAT TYPE_SCHEM TYPE_NAME ";
  private static final String PROCEDURE = "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME ";
  private static final String FUNCTION = "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME ";
  private static final String ARGUMENT =
      "COLUMN_NAME COLUMN_TYPE# DATA_TYPE# TYPE_NAME PRECISION# LENGTH# SCALE# RADIX# NULLABLE#"
          + " REMARKS ";
  private static final String PLACE = "CHAR_OCTET_LENGTH# ORDINAL_POSITION# IS_NULLABLE ";
  private static final String SCOPE = "SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE#";
  private static final String GRANT = "GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";

  static final String TABLES =
      TABLE + "TABLE_TYPE REMARKS " + TYPE + "SELF_REFERENCING_COL_NAME REF_GENERATION";
  static final String COLUMNS =
      TABLE
          + "COLUMN_NAME DATA_TYPE# TYPE_NAME COLUMN_SIZE# BUFFER_LENGTH# DECIMAL_DIGITS#"
          + " NUM_PREC_RADIX# NULLABLE# REMARKS COLUMN_DEF SQL_DATA_TYPE# SQL_DATETIME_SUB# "
          + PLACE
          + SCOPE
          + " IS_AUTOINCREMENT IS_GENERATEDCOLUMN";
  static final String PRIMARY_KEYS = TABLE + "COLUMN_NAME KEY_SEQ# PK_NAME";
  static final String INDEXES =
      TABLE
          + "NON_UNIQUE? INDEX_QUALIFIER INDEX_NAME TYPE# ORDINAL_POSITION# COLUMN_NAME"
          + " ASC_OR_DESC CARDINALITY# PAGES# FILTER_CONDITION";
  static final String TYPES =
      "TYPE_NAME DATA_TYPE# PRECISION# LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE#"
          + " CASE_SENSITIVE? SEARCHABLE# UNSIGNED_ATTRIBUTE? FIXED_PREC_SCALE? AUTO_INCREMENT?"
          + " LOCAL_TYPE_NAME MINIMUM_SCALE# MAXIMUM_SCALE# SQL_DATA_TYPE# SQL_DATETIME_SUB#"
          + " NUM_PREC_RADIX#";

  static final String REFERENCES =
      "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME"
          + " FKCOLUMN_NAME KEY_SEQ# UPDATE_RULE# DELETE_RULE# FK_NAME PK_NAME DEFERRABILITY#";
  static final String ROW_IDENTIFIER =
      "SCOPE# COLUMN_NAME DATA_TYPE# TYPE_NAME COLUMN_SIZE# BUFFER_LENGTH# DECIMAL_DIGITS#"
          + " PSEUDO_COLUMN#";

  private Layouts() {}

  /** The answer of a method that lists things of which Accio has none. */
  static @Nullable ResultSet empty(String method) {
    String header =
        switch (method) {
          case "getVersionColumns" -> ROW_IDENTIFIER;
          case "getProcedures" ->
              PROCEDURE + "RESERVED1 RESERVED2 RESERVED3 REMARKS PROCEDURE_TYPE# SPECIFIC_NAME";
          case "getProcedureColumns" ->
              PROCEDURE
                  + ARGUMENT
                  + "COLUMN_DEF SQL_DATA_TYPE# SQL_DATETIME_SUB# "
                  + PLACE
                  + "SPECIFIC_NAME";
          case "getFunctions" -> FUNCTION + "REMARKS FUNCTION_TYPE# SPECIFIC_NAME";
          case "getFunctionColumns" -> FUNCTION + ARGUMENT + PLACE + "SPECIFIC_NAME";
          case "getTablePrivileges" -> TABLE + GRANT;
          case "getColumnPrivileges" -> TABLE + "COLUMN_NAME " + GRANT;
          case "getUDTs" -> TYPE + "CLASS_NAME DATA_TYPE# REMARKS BASE_TYPE#";
          case "getSuperTypes" -> TYPE + "SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME";
          case "getSuperTables" -> TABLE + "SUPERTABLE_NAME";
          case "getAttributes" ->
              TYPE
                  + "ATTR_NAME DATA_TYPE# ATTR_TYPE_NAME ATTR_SIZE# DECIMAL_DIGITS# NUM_PREC_RADIX#"
                  + " NULLABLE# REMARKS ATTR_DEF SQL_DATA_TYPE# SQL_DATETIME_SUB# "
                  + PLACE
                  + SCOPE;
          case "getPseudoColumns" ->
              TABLE
                  + "COLUMN_NAME DATA_TYPE# COLUMN_SIZE# DECIMAL_DIGITS# NUM_PREC_RADIX#"
                  + " COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH# IS_NULLABLE";
          case "getClientInfoProperties" -> "NAME MAX_LEN# DEFAULT_VALUE DESCRIPTION";
          default -> null;
        };
    return header == null ? null : Listing.of(header).results();
  }
}
