package dev.weir.internal.rules.request;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An object of a server, whose classes Weir is not compiled against, or null. */
record ServerObject(@Nullable Object value) {
  /** The server is not built as Weir knows it, or does not let Weir in. */
  static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unreadable(String member, @Nullable Throwable cause) {
      super(member, cause, false, false);
    }
  }

  /** Whether it has this public method without parameters. */
  boolean has(String method) {
    return member(method, ServerMembers.GETTERS) != null;
  }

  /** Calls a public method without parameters. */
  ServerObject get(String method) {
    return invoke(method, member(method, ServerMembers.GETTERS));
  }

  /** Calls a public method that takes a name. */
  ServerObject get(String method, String name) {
    return invoke(method, member(method, ServerMembers.BY_NAME), name);
  }

  /** Calls a public method that takes a name and a value. */
  void put(String method, String name, Object given) {
    invoke(method, member(method, ServerMembers.SETTERS), name, given);
  }

  /** Reads a field that its class declares or inherits. */
  ServerObject field(String name) {
    try {
      if (member(name, ServerMembers.FIELDS) instanceof Field field) {
        return new ServerObject(field.get(value));
      }
      throw unreadable(name, null);
    } catch (IllegalAccessException e) {
      throw unreadable(name, e);
    }
  }

  /** The name of its class; empty for null. */
  String type() {
    return value == null ? "" : value.getClass().getName();
  }

  /** It as text; empty for null. */
  String text() {
    return Objects.toString(value, "");
  }

  /** The lines of a header, from whichever kind of list holds them. */
  List<String> lines() {
    Object all = value instanceof Enumeration<?> each ? Collections.list(each) : value;
    return all instanceof Collection<?> lines && !lines.isEmpty()
        ? lines.stream().map(String::valueOf).toList()
        : List.of();
  }

  private ServerObject invoke(String name, @Nullable AccessibleObject member, Object... arguments) {
    if (!(member instanceof Method method)) {
      throw unreadable(name, null);
    }
    try {
      return new ServerObject(method.invoke(value, arguments));
    } catch (InvocationTargetException | IllegalAccessException e) {
      throw unreadable(name, e.getCause());
    }
  }

  private Unreadable unreadable(String member, @Nullable Throwable cause) {
    return new Unreadable(type() + "#" + member, cause);
  }

  private @Nullable AccessibleObject member(String name, ServerMembers members) {
    return value == null ? null : members.find(value.getClass(), name);
  }
}
