package io.accio.engine.delta;

/** What a rule works with while it follows one batch of changes. */
record Step(Statements statements, Holdings holdings, Scratch scratch) {
  Deltas deltas() {
    return new Deltas(this);
  }

  Lookup lookup() {
    return new Lookup(this);
  }
}
