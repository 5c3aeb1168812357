package dev.weir.internal.config.annotation;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The type of a parameter, or a type argument.
 *
 * @param erasure as in {@code java.lang.String} and {@code int[]}
 * @param variable the class's type variable that it is, is an array of, or is bounded by
 */
public record TypeRef(String erasure, @Nullable String variable) {
  /** Its erasure in a subclass that has given these types to the variables. */
  String resolve(Map<String, String> bindings) {
    String bound = variable == null ? null : bindings.get(variable);
    if (bound == null) {
      return erasure;
    }
    int brackets = erasure.indexOf('[');
    return brackets < 0 ? bound : bound + erasure.substring(brackets);
  }
}
