package io.accio.bench.stress;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** What a {@link SoakClient} does, and how often in a hundred times. */
enum SoakAction {
  LOOKUP(44),
  QUERY(14),
  COPY_OUT(3),
  SLOW_READ(3),
  PAGES(5),
  WRITE(3),
  COPY_IN(2),
  REPEATABLE_READ(4),
  SUBSCRIBE(12),
  CANCEL(2),
  DISCONNECT(6),
  CATALOG(2);

  private static final List<SoakAction> WEIGHTED =
      Stream.of(values()).flatMap(each -> Collections.nCopies(each.share, each).stream()).toList();

  private final int share;

  SoakAction(int share) {
    this.share = share;
  }

  static SoakAction draw(Random random, SoakClient client) {
    SoakAction action = WEIGHTED.get(random.nextInt(WEIGHTED.size()));
    return action == DISCONNECT && !client.isUnreliable() ? LOOKUP : action;
  }

  boolean pauses() {
    return this == SLOW_READ || this == REPEATABLE_READ;
  }

  void runOn(SoakClient client) throws Exception {
    switch (this) {
      case LOOKUP -> client.lookUp();
      case QUERY -> client.query();
      case COPY_OUT -> client.copyOut();
      case SLOW_READ -> client.readSlowly();
      case PAGES -> client.readInPages();
      case WRITE -> client.write();
      case COPY_IN -> client.copyIn();
      case REPEATABLE_READ -> client.readRepeatably();
      case SUBSCRIBE -> client.subscribe();
      case CANCEL -> client.cancel();
      case DISCONNECT -> client.disconnect();
      case CATALOG -> client.readCatalog();
    }
  }
}
