package dev.weir.internal.config.annotation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An annotation on a class or a method. One that the compiler wrote to hold repeated annotations is
 * given as those that it holds.
 *
 * @param type as in {@link Class#getName}
 * @param attributes for a {@code @RateLimit}, those that differ from their defaults
 */
public record AnnotationInfo(String type, Map<String, String> attributes) {
  /** The annotation is known by name, so any copy of it will do. */
  public static final String RATE_LIMIT = "dev.weir.annotation.RateLimit";

  /**
   * The attributes of each {@code @RateLimit} among the annotations, and then of each on the other
   * annotations' types, at any depth. A type that is reached twice counts once.
   */
  static List<Map<String, String>> rateLimits(List<AnnotationInfo> written, TypeSource types) {
    List<Map<String, String>> found = new ArrayList<>();
    List<AnnotationInfo> queue = new ArrayList<>(written);
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < queue.size(); i++) {
      AnnotationInfo next = queue.get(i);
      if (next.type.equals(RATE_LIMIT)) {
        found.add(next.attributes);
      } else if (!next.type.startsWith("java.") && seen.add(next.type)) {
        types.find(next.type).ifPresent(type -> queue.addAll(type.annotations()));
      }
    }
    return found;
  }
}
