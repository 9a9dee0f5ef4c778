package io.accio.cli;

import java.io.IOException;
import java.util.Optional;
import org.jline.terminal.Terminal;

/** The terminal at which a person may be sitting. */
interface Console {
  /** Whether standard output goes to a terminal. */
  boolean showsOutput();

  /** Empty unless standard input is a terminal. The caller closes it. */
  Optional<Terminal> open() throws IOException;
}
