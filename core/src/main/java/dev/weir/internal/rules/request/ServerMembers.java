package dev.weir.internal.rules.request;

import java.lang.reflect.AccessibleObject;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of member in a server's classes. Each is looked up once, since this is on a request's
 * path. A class is given only JDK types to hold, so it does not keep an undeployed Weir alive.
 */
final class ServerMembers extends ClassValue<Map<String, Optional<AccessibleObject>>> {
  static final ServerMembers GETTERS = new ServerMembers((type, name) -> type.getMethod(name));
  static final ServerMembers BY_NAME =
      new ServerMembers((type, name) -> type.getMethod(name, String.class));
  static final ServerMembers SETTERS =
      new ServerMembers((type, name) -> type.getMethod(name, String.class, Object.class));
  static final ServerMembers FIELDS = new ServerMembers(Class::getDeclaredField);

  private interface Lookup {
    AccessibleObject in(Class<?> type, String name) throws ReflectiveOperationException;
  }

  private final Lookup lookup;

  private ServerMembers(Lookup lookup) {
    this.lookup = lookup;
  }

  /** Gives null if there is none that Weir may use. */
  @Nullable AccessibleObject find(Class<?> type, String name) {
    Map<String, Optional<AccessibleObject>> known = get(type);
    if (!known.containsKey(name)) {
      known.put(name, lineage(type).flatMap(each -> usable(each, name).stream()).findFirst());
    }
    return known.getOrDefault(name, Optional.empty()).orElse(null);
  }

  @Override
  protected Map<String, Optional<AccessibleObject>> computeValue(Class<?> type) {
    return new ConcurrentHashMap<>();
  }

  private Optional<AccessibleObject> usable(Class<?> type, String name) {
    try {
      return Optional.of(lookup.in(type, name)).filter(AccessibleObject::trySetAccessible);
    } catch (ReflectiveOperationException | LinkageError absent) {
      return Optional.empty();
    }
  }

  /** A method of a class that its module hides can still be called through a supertype. */
  private static Stream<Class<?>> lineage(Class<?> type) {
    Stream<Class<?>> above =
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()));
    return Stream.concat(Stream.of(type), above.flatMap(ServerMembers::lineage));
  }
}
