package io.accio.function;

import io.accio.types.SqlType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One form of a function or operator. A family lists them like this:
 *
 * <pre>{@code
 * scalar("length", TEXT).alias("char_length").computedBy(LENGTH).returns(SqlType.INTEGER)
 * }</pre>
 *
 * <p>An overload with a builtin is folded when its arguments are constants, and needs no entry in
 * DuckDB's allow-list: the local engine calls the builtin wherever no entry applies.
 *
 * @param variadic whether the last parameter may repeat
 * @param casting turns the arguments, converted as their patterns say, into the parameter types
 * @param accepts a further condition on the parameter types
 * @param result the result's type, from arguments that have the parameter types
 * @param details constants, such as type names, that the builtin gets after the arguments
 */
public record Overload(
    String name,
    List<String> aliases,
    Role role,
    List<TypePattern> parameters,
    boolean variadic,
    boolean strict,
    boolean deterministic,
    UnaryOperator<List<SqlType>> casting,
    Predicate<List<SqlType>> accepts,
    Function<List<Argument>, SqlType> result,
    @Nullable Builtin builtin,
    Function<Call, List<String>> details) {

  /**
   * Ends the name of the form of an ordered-set aggregate that takes its values from the greatest.
   */
  public static final String DESCENDING = " desc";

  /** A function or operator; strict and deterministic unless said otherwise. */
  public static Builder scalar(String name, TypePattern... parameters) {
    return new Builder(name, Role.SCALAR, parameters);
  }

  public static Builder aggregate(String name, TypePattern... parameters) {
    return new Builder(name, Role.AGGREGATE, parameters);
  }

  public static Builder orderedSet(String name, TypePattern... parameters) {
    return new Builder(name, Role.ORDERED_SET, parameters);
  }

  public static Builder window(String name, TypePattern... parameters) {
    return new Builder(name, Role.WINDOW, parameters);
  }

  public static Builder table(String name, TypePattern... parameters) {
    return new Builder(name, Role.TABLE, parameters);
  }

  /** The pattern of the argument at this position. */
  public TypePattern parameter(int position) {
    return parameters.get(Math.min(position, parameters.size() - 1));
  }

  /** The same, computed by a builtin that gets these constants after the arguments. */
  public Overload through(Builtin other, List<String> constants) {
    return new Overload(
        name,
        aliases,
        role,
        parameters,
        variadic,
        strict,
        deterministic,
        casting,
        accepts,
        result,
        other,
        call -> constants);
  }

  /** Collects an overload's properties; naming the result type finishes it. */
  public static final class Builder {
    private final String name;
    private final Role role;
    private final List<TypePattern> parameters;
    private List<String> aliases = List.of();
    private boolean variadic;
    private boolean strict;
    private boolean deterministic = true;
    private UnaryOperator<List<SqlType>> casting = UnaryOperator.identity();
    private Predicate<List<SqlType>> accepts = types -> true;
    private @Nullable Builtin builtin;
    private Function<Call, List<String>> details = call -> List.of();

    private Builder(String name, Role role, TypePattern... parameters) {
      this.name = name;
      this.role = role;
      this.parameters = List.of(parameters);
      this.strict = role == Role.SCALAR;
    }

    public Builder alias(String... names) {
      aliases = List.of(names);
      return this;
    }

    public Builder variadic() {
      variadic = true;
      return this;
    }

    public Builder nonStrict() {
      strict = false;
      return this;
    }

    public Builder nondeterministic() {
      deterministic = false;
      return this;
    }

    public Builder casting(UnaryOperator<List<SqlType>> rule) {
      casting = rule;
      return this;
    }

    public Builder accepting(Predicate<List<SqlType>> condition) {
      accepts = condition;
      return this;
    }

    public Builder computedBy(Builtin implementation) {
      builtin = implementation;
      return this;
    }

    public Builder computedBy(Builtin implementation, Function<Call, List<String>> constants) {
      details = constants;
      return computedBy(implementation);
    }

    public Overload returns(SqlType type) {
      return returns(arguments -> type);
    }

    public Overload returns(Function<List<Argument>, SqlType> rule) {
      return new Overload(
          name,
          aliases,
          role,
          parameters,
          variadic,
          strict,
          deterministic,
          casting,
          accepts,
          rule,
          builtin,
          details);
    }

    /** The result has the type of the argument at this position. */
    public Overload returnsTypeOf(int position) {
      return returns(arguments -> arguments.get(position).type());
    }
  }
}
