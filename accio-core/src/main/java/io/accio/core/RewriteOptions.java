package io.accio.core;

/** Choices that change a plan but never its answer. */
public record RewriteOptions(Strategy strategy) {
  public static final RewriteOptions DEFAULT = new RewriteOptions(Strategy.BENEFIT);

  public RewriteOptions withStrategy(Strategy strategy) {
    return new RewriteOptions(strategy);
  }
}
