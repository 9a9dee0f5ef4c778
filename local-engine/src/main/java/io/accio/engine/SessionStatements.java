package io.accio.engine;

import io.accio.parse.QueryText;
import io.accio.parse.Statement;
import io.accio.parse.TypeName;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Runs PREPARE, DEALLOCATE and DISCARD. */
final class SessionStatements {
  private SessionStatements() {}

  static Outcome prepare(Statement.Prepare prepare, StatementContext context) {
    List<SqlType> types = new ArrayList<>(prepare.types().stream().map(TypeName::type).toList());
    List<SqlType> inferred =
        context.executor().describe(prepare.body(), context.cancellation()).parameters();
    types.addAll(inferred.stream().skip(types.size()).toList());
    QueryText text =
        prepare.body() instanceof Statement.Write write
            ? write.text()
            : ((Statement.Select) prepare.body()).text();
    context
        .session()
        .statements()
        .add(
            prepare.name().text(),
            Prepared.of(context.executor(), text.sql(), prepare.body(), types));
    return Outcome.Done.of("PREPARE");
  }

  static Outcome deallocate(Statement.Deallocate deallocate, StatementContext context) {
    PreparedStatements statements = context.session().statements();
    if (deallocate.name() == null) {
      statements.clear();
      return Outcome.Done.of("DEALLOCATE ALL");
    }
    String name = deallocate.name().text();
    if (!statements.remove(name)) {
      throw statements.unknown(name);
    }
    return Outcome.Done.of("DEALLOCATE");
  }

  static Outcome discard(Statement.Discard what, StatementContext context) {
    if (what == Statement.Discard.TEMP) {
      SchemaEditor.of(context)
          .dropTemporary(context.executor().own().temporary().namespace().relations());
    } else if (what == Statement.Discard.ALL) {
      context.transactions().requireNoBlock("DISCARD ALL");
      context.executor().own().dropAllTemporary();
      context.session().cursors().closeAll();
      context.session().statements().clear();
      context.executor().settings().resetAll();
    }
    return Outcome.Done.of("DISCARD " + what);
  }
}
