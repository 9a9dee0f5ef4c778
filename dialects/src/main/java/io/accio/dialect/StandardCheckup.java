package io.accio.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What JDBC alone can tell of a database. */
final class StandardCheckup implements Checkup {
  @Override
  public List<Finding> examine(Connection connection) throws SQLException {
    List<Finding> findings = new ArrayList<>();
    findings.add(Finding.note(Checkup.product(connection) + "."));
    findings.add(
        Finding.note("Accio cannot tell whether this account could write. Use one that cannot."));
    if (connection.getTransactionIsolation() < Connection.TRANSACTION_REPEATABLE_READ) {
      findings.add(
          Finding.warning(
              "Its isolation is below REPEATABLE READ, so a query may see its tables at different moments.",
              "If they change while they are read, raise the isolation in the url or for the account."));
    }
    return findings;
  }
}
