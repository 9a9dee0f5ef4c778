package io.accio.core;

import io.accio.dialect.duckdb.DuckDbTarget;
import io.accio.target.Target;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Choices that change a plan but never its answer.
 *
 * @param target the engine that the local query is written for
 */
public record RewriteOptions(Strategy strategy, Set<Optimization> disabled, Target target) {
  public static final RewriteOptions DEFAULT =
      new RewriteOptions(Strategy.BENEFIT, Set.of(), new DuckDbTarget());

  public RewriteOptions {
    disabled = Set.copyOf(disabled);
  }

  public RewriteOptions withStrategy(Strategy strategy) {
    return new RewriteOptions(strategy, disabled, target);
  }

  public RewriteOptions withTarget(Target target) {
    return new RewriteOptions(strategy, disabled, target);
  }

  public RewriteOptions withTarget(String name) {
    return withTarget(Target.named(name));
  }

  public RewriteOptions without(Optimization... optimizations) {
    return new RewriteOptions(
        strategy,
        Stream.concat(disabled.stream(), Stream.of(optimizations)).collect(Collectors.toSet()),
        target);
  }

  public boolean allows(Optimization optimization) {
    return !disabled.contains(optimization);
  }
}
