package io.accio.cli;

import io.accio.core.PlanColumn;
import io.accio.engine.Rows;
import java.io.IOException;
import java.util.List;

/** Writes one answer in some format, without holding all of it in memory. */
interface AnswerPrinter {
  void print(List<PlanColumn> columns, Rows rows) throws IOException;
}
