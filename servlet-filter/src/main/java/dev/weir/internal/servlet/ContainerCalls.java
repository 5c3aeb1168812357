package dev.weir.internal.servlet;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reaches a container's own classes, which Weir is not compiled against. */
final class ContainerCalls {
  private ContainerCalls() {}

  /**
   * Calls a public method, and gives its result, or the target if there is none. An unchecked
   * exception is thrown as it is, since the container chooses a status by its type.
   */
  static Object call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    for (Method method : target.getClass().getMethods()) {
      if (method.getName().equals(name) && takes(method, arguments)) {
        try {
          return Objects.requireNonNullElse(method.invoke(target, arguments), target);
        } catch (InvocationTargetException e) {
          if (e.getCause() instanceof RuntimeException unchecked) {
            throw unchecked;
          }
          throw e;
        }
      }
    }
    throw new NoSuchMethodException(name);
  }

  /** Reads a field that the owner's class declares or inherits. */
  static Object field(Object owner, String name) throws ReflectiveOperationException {
    Field field =
        Stream.<Class<?>>iterate(owner.getClass(), Objects::nonNull, Class::getSuperclass)
            .flatMap(type -> Stream.of(type.getDeclaredFields()))
            .filter(each -> each.getName().equals(name))
            .findFirst()
            .orElseThrow(() -> new NoSuchFieldException(name));
    if (!field.trySetAccessible()) {
      throw new IllegalAccessException(name);
    }
    return Objects.requireNonNull(field.get(owner), name);
  }

  private static boolean takes(Method method, Object[] arguments) {
    MethodType boxed = MethodType.methodType(void.class, method.getParameterTypes()).wrap();
    return boxed.parameterCount() == arguments.length
        && IntStream.range(0, arguments.length)
            .allMatch(i -> boxed.parameterType(i).isInstance(arguments[i]));
  }
}
