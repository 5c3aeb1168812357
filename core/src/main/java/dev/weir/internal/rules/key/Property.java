package dev.weir.internal.rules.key;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a getter, a record component or a map key of one name, from any object. */
public final class Property {
  private final String name;

  /** Kept with each class, so that an undeployed application is not held here. */
  private final ClassValue<Optional<Method>> getters =
      new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
          return findGetter(type);
        }
      };

  Property(String name) {
    this.name = name;
  }

  /** As it is written in the key. */
  public String name() {
    return name;
  }

  /** The names that its getter may have. */
  public List<String> getterNames() {
    String capitalised = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    return List.of("get" + capitalised, "is" + capitalised, name);
  }

  @Nullable Object of(Object owner) {
    if (owner instanceof Optional<?> optional) {
      return optional.map(this::of).orElse(null);
    }
    if (owner instanceof Map<?, ?> map) {
      return map.get(name);
    }
    String type = owner.getClass().getName();
    Method getter =
        getters
            .get(owner.getClass())
            .orElseThrow(
                () -> new IllegalArgumentException(type + " has no accessible getter for " + name));
    try {
      return getter.invoke(owner);
    } catch (IllegalAccessException | InvocationTargetException e) {
      throw new IllegalArgumentException(type + "." + getter.getName() + "() failed", e);
    }
  }

  /** Gives null, and not an error, if the owner has no such getter. */
  @Nullable Object ifPresentIn(Object owner) {
    return getters.get(owner.getClass()).isPresent() ? of(owner) : null;
  }

  /** Looks through the supertypes too: a module may export an interface and hide its class. */
  private Optional<Method> findGetter(Class<?> type) {
    List<String> names = getterNames();
    Deque<Class<?>> types = new ArrayDeque<>(List.of(type));
    while (!types.isEmpty()) {
      Class<?> next = types.remove();
      for (Method method : next.getDeclaredMethods()) {
        if (names.contains(method.getName())
            && method.getParameterCount() == 0
            && method.getReturnType() != void.class
            && method.trySetAccessible()) {
          return Optional.of(method);
        }
      }
      Optional.ofNullable(next.getSuperclass()).ifPresent(types::add);
      types.addAll(List.of(next.getInterfaces()));
    }
    return Optional.empty();
  }
}
