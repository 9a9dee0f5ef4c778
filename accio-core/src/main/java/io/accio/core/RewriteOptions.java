package io.accio.core;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Choices that change a plan but never its answer. */
public record RewriteOptions(Strategy strategy, Set<Optimization> disabled) {
  public static final RewriteOptions DEFAULT = new RewriteOptions(Strategy.BENEFIT, Set.of());

  public RewriteOptions {
    disabled = Set.copyOf(disabled);
  }

  public RewriteOptions withStrategy(Strategy strategy) {
    return new RewriteOptions(strategy, disabled);
  }

  public RewriteOptions without(Optimization... optimizations) {
    return new RewriteOptions(
        strategy,
        Stream.concat(disabled.stream(), Stream.of(optimizations)).collect(Collectors.toSet()));
  }

  public boolean allows(Optimization optimization) {
    return !disabled.contains(optimization);
  }
}
