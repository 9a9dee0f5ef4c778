package io.accio.jdbc.internal;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind one of JDBC's wide interfaces. Callers get a proxy, which sends each call to
 * the public method of the same signature, or else to {@link #otherwise}. The proxy also does what
 * every call needs: it refuses use after closing and turns failures into {@link SQLException}s.
 */
abstract class JdbcObject<T> {
  private static final Object[] NO_ARGUMENTS = {};
  private static final Set<String> ALLOWED_WHEN_CLOSED =
      Set.of("close", "isClosed", "isValid", "abort", "cancel", "free", "unwrap", "isWrapperFor");
  private static final ClassValue<Map<Method, Optional<Method>>> IMPLEMENTATIONS =
      new ClassValue<>() {
        @Override
        protected Map<Method, Optional<Method>> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Class<? extends T> type;
  private final T api;
  private final Map<Method, Optional<Method>> implementations = IMPLEMENTATIONS.get(getClass());

  JdbcObject(Class<? extends T> type) {
    this.type = type;
    api =
        type.cast(
            Proxy.newProxyInstance(
                JdbcObject.class.getClassLoader(), new Class<?>[] {type}, this::dispatch));
  }

  /** The object that callers hold. */
  final T api() {
    return api;
  }

  boolean closed() {
    return false;
  }

  SQLException closedFailure() {
    return Failures.wrongState("This " + type.getSimpleName() + " is closed.");
  }

  /** Answers the methods that come in families or never vary. */
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    throw Failures.unsupported(type.getSimpleName() + "." + method.getName());
  }

  public <W> W unwrap(Class<W> wanted) throws SQLException {
    if (!isWrapperFor(wanted)) {
      throw Failures.badArgument("This is not a " + wanted.getName() + ".");
    }
    return wanted.cast(api);
  }

  public boolean isWrapperFor(Class<?> wanted) {
    return wanted.isInstance(api);
  }

  @Override
  public String toString() {
    return "Accio " + type.getSimpleName();
  }

  private @Nullable Object dispatch(Object proxy, Method method, Object @Nullable [] given)
      throws Throwable {
    Object[] arguments = given == null ? NO_ARGUMENTS : given;
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> proxy == arguments[0];
        case "hashCode" -> System.identityHashCode(proxy);
        default -> toString();
      };
    }
    if (closed() && !ALLOWED_WHEN_CLOSED.contains(method.getName())) {
      throw closedFailure();
    }
    ClassLoader callers = ContextLoader.enter();
    try {
      Optional<Method> own = implementations.computeIfAbsent(method, this::implementation);
      return own.isPresent() ? own.get().invoke(this, arguments) : otherwise(method, arguments);
    } catch (InvocationTargetException e) {
      Throwable cause = e.getTargetException();
      throw cause instanceof RuntimeException failure ? Failures.translate(failure) : cause;
    } catch (RuntimeException e) {
      throw Failures.translate(e);
    } finally {
      ContextLoader.restore(callers);
    }
  }

  private Optional<Method> implementation(Method wanted) {
    return Arrays.stream(getClass().getMethods())
        .filter(own -> own.getName().equals(wanted.getName()))
        .filter(own -> Arrays.equals(own.getParameterTypes(), wanted.getParameterTypes()))
        .findFirst();
  }
}
