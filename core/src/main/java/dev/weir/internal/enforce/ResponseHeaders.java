package dev.weir.internal.enforce;

import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A few headers in the order written. Each request makes one, so it is a single array. */
final class ResponseHeaders extends AbstractMap<String, String> {
  /** Each name, followed by its value. */
  private String[] texts = new String[6];

  private int length;

  /** Adds a header that it does not have yet. */
  void add(String name, String value) {
    if (length == texts.length) {
      texts = Arrays.copyOf(texts, 2 * length);
    }
    texts[length++] = name;
    texts[length++] = value;
  }

  @Override
  public int size() {
    return length / 2;
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return get(name) != null;
  }

  @Override
  public @Nullable String get(@Nullable Object name) {
    for (int i = 0; i < length; i += 2) {
      if (texts[i].equals(name)) {
        return texts[i + 1];
      }
    }
    return null;
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super String> action) {
    for (int i = 0; i < length; i += 2) {
      action.accept(texts[i], texts[i + 1]);
    }
  }

  @Override
  public Set<Entry<String, String>> entrySet() {
    Map<String, String> copy = new LinkedHashMap<>();
    forEach(copy::put);
    return Collections.unmodifiableMap(copy).entrySet();
  }
}
