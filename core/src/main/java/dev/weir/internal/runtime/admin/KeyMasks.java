package dev.weir.internal.runtime.admin;

import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.store.Keys;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Shows a key to an operator, without giving away one that may be a credential. */
public final class KeyMasks {
  private static final Set<ValueExtractor.Kind> PLAIN =
      EnumSet.of(ValueExtractor.Kind.IP, ValueExtractor.Kind.GLOBAL, ValueExtractor.Kind.PRINCIPAL);
  private static final int MAX_LENGTH = 64;
  private static final int MAX_SHOWN = 4;

  private KeyMasks() {}

  /** A stored key that was read from these sources, or from unknown ones if there is none. */
  public static String show(String key, List<ValueExtractor> sources) {
    List<String> values = Keys.values(key);
    if (Keys.isAnonymous(key)) {
      return values.get(0) + " (no key)";
    }
    List<String> shown = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i);
      boolean plain = sources.size() == values.size() && PLAIN.contains(sources.get(i).kind());
      shown.add(plain ? value.substring(0, Math.min(MAX_LENGTH, value.length())) : masked(value));
    }
    return String.join(" + ", shown);
  }

  /** A third of it at most, from its end, where keys of one kind differ. */
  private static String masked(String value) {
    return "…" + value.substring(value.length() - Math.min(MAX_SHOWN, value.length() / 3));
  }
}
