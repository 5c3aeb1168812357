package dev.weir.internal.runtime.admin;

import dev.weir.internal.rules.key.Source;
import dev.weir.internal.store.Keys;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Shows a key to an operator, without giving away one that may be a credential. */
public final class Masks {
  private static final Set<Source.Kind> PLAIN =
      EnumSet.of(Source.Kind.IP, Source.Kind.GLOBAL, Source.Kind.PRINCIPAL);
  private static final int LONGEST = 64;
  private static final int MOST_SHOWN = 4;

  private Masks() {}

  /** A stored key that was read from these sources, or from unknown ones if there is none. */
  public static String show(String key, List<Source> sources) {
    List<String> values = Keys.values(key);
    if (Keys.isAnonymous(key)) {
      return values.get(0) + " (no key)";
    }
    List<String> shown = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i);
      boolean plain = sources.size() == values.size() && PLAIN.contains(sources.get(i).kind());
      shown.add(plain ? value.substring(0, Math.min(LONGEST, value.length())) : masked(value));
    }
    return String.join(" + ", shown);
  }

  /** A third of it at most, from its end, where keys of one kind differ. */
  private static String masked(String value) {
    return "…" + value.substring(value.length() - Math.min(MOST_SHOWN, value.length() / 3));
  }
}
