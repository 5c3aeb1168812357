package dev.weir.internal.key;

import java.security.Principal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an application's object into the text of a key. */
final class Values {
  private Values() {}

  /** Rejects an object whose text is its identity, which would give each call a fresh budget. */
  static @Nullable String text(@Nullable Object value) {
    if (value == null || value instanceof String) {
      return (String) value;
    }
    if (value instanceof Optional<?> optional) {
      return text(optional.orElse(null));
    }
    if (value instanceof Principal principal) {
      return principal.getName();
    }
    String text =
        value.getClass().isArray() ? Arrays.deepToString(new Object[] {value}) : value.toString();
    if (text != null && showsIdentity(value, text)) {
      throw new IllegalArgumentException(
          value.getClass().getName()
              + " has no toString(), or holds something that has none; name one of its properties");
    }
    return text;
  }

  private static boolean showsIdentity(Object value, String text) {
    return text.indexOf('@') >= 0
        && Stream.concat(Stream.of(value), parts(value))
            .filter(Objects::nonNull)
            .anyMatch(part -> text.contains(identity(part)));
  }

  private static Stream<?> parts(Object value) {
    if (value instanceof Object[] items) {
      return Arrays.stream(items);
    }
    return value instanceof Collection<?> items ? items.stream() : Stream.empty();
  }

  private static String identity(Object value) {
    return value.getClass().getName() + "@" + Integer.toHexString(System.identityHashCode(value));
  }
}
