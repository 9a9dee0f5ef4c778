package io.accio.server;

import com.google.common.collect.Streams;
import io.accio.core.Description;
import io.accio.core.PlanColumn;
import io.accio.server.protocol.BackendMessage;
import io.accio.server.protocol.BackendMessages;
import io.accio.server.protocol.BackendMessages.Field;
import io.accio.server.protocol.FormatCodes;
import io.accio.server.protocol.ResultTypeChangedException;
import io.accio.types.PgType;
import io.accio.types.SqlType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a statement takes and gives, as its client knows it. The engine binds a statement anew for
 * each run, so this holds it to the columns by which the client reads its rows.
 */
final class StatementDescription {
  private final List<SqlType> parameters;
  private final List<Integer> declaredOids;
  private final boolean givesRows;
  private List<Field> fields;
  private boolean fixed;

  /**
   * @param declaredOids those that the client gave for the first parameters, with 0 for none
   */
  StatementDescription(Description found, List<Integer> declaredOids, boolean givesRows) {
    this.parameters = found.parameters();
    this.declaredOids = declaredOids;
    this.givesRows = givesRows;
    this.fields = ResultWriter.fields(found.columns());
  }

  /** With the same parameters, for columns that the client has not been told yet. */
  StatementDescription withColumns(List<PlanColumn> columns) {
    return new StatementDescription(new Description(parameters, columns), declaredOids, true);
  }

  List<SqlType> parameters() {
    return parameters;
  }

  boolean givesRows() {
    return givesRows;
  }

  void checkFormats(FormatCodes formats) {
    if (givesRows) {
      formats.check(fields.size(), "columns");
    }
  }

  BackendMessage describeParameters() {
    return BackendMessages.parameterDescription(
        IntStream.range(0, parameters.size()).mapToObj(this::parameterOid).toList());
  }

  BackendMessage describeRows(FormatCodes formats) {
    fixed = true;
    return givesRows ? BackendMessages.rowDescription(fields, formats) : BackendMessages.NO_DATA;
  }

  /** Fails if the client would misread a run that has these columns. */
  void admit(List<PlanColumn> columns, FormatCodes formats) {
    List<Field> actual = ResultWriter.fields(columns);
    boolean readAlike =
        actual.size() == fields.size()
            && Streams.zip(actual.stream(), fields.stream(), StatementDescription::areReadAlike)
                .allMatch(alike -> alike);
    if (!readAlike) {
      if (fixed || formats.codes().size() > 1) {
        throw new ResultTypeChangedException();
      }
      fields = actual;
    }
    fixed = true;
  }

  private int parameterOid(int index) {
    boolean declared = index < declaredOids.size() && declaredOids.get(index) != 0;
    return declared ? declaredOids.get(index) : PgType.of(parameters.get(index)).oid();
  }

  /** A length or a scale can follow from a parameter's value, and no client reads by it. */
  private static boolean areReadAlike(Field one, Field other) {
    return one.typeOid() == other.typeOid() && one.name().equals(other.name());
  }
}
