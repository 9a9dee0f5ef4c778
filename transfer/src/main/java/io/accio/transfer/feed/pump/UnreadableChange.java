package io.accio.transfer.feed.pump;

/** The log does not say enough of a change, so its table must be copied again. */
public final class UnreadableChange extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The reason is a phrase for a user. */
  public UnreadableChange(String reason) {
    super(reason);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
