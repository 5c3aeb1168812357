package dev.weir.internal.key;

import java.security.Principal;
import java.util.Arrays;
import java.util.Optional;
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
    if (value.getClass().isArray()) {
      return Arrays.deepToString(new Object[] {value});
    }
    String text = value.toString();
    if (text != null
        && text.startsWith(value.getClass().getName())
        && text.endsWith("@" + Integer.toHexString(System.identityHashCode(value)))) {
      throw new IllegalArgumentException(
          value.getClass().getName() + " has no toString(); name one of its properties");
    }
    return text;
  }
}
