package dev.weir.internal.key;

import dev.weir.internal.request.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a key can be read from.
 *
 * @param request null for a method that is called outside any request
 * @param arguments those of the limited method, if a method is limited
 */
public record Caller(@Nullable Request request, List<?> arguments) {
  /** The caller behind an HTTP request. */
  public static Caller of(Request request) {
    return new Caller(request, List.of());
  }
}
