package dev.weir.internal.agent.types;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/** What is known of the classes of each loader. Its values must not refer to the loader. */
final class LoaderCache<T> {
  private final Map<ClassLoader, Map<String, T>> known =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** The values by class name. Compute one outside the map's lock: the loader may take its own. */
  Map<String, T> of(ClassLoader loader) {
    return known.computeIfAbsent(loader, key -> new ConcurrentHashMap<>());
  }
}
