package dev.weir.internal.runtime.admin;

import dev.weir.internal.engine.Metrics;
import dev.weir.internal.rules.Rule;
import java.util.Map;

/** What the admin port sees of a Weir. */
public interface AdminView {
  /** Its counts. */
  Metrics metrics();

  /** The limits in force by name: the file's, and then those declared in code. */
  Map<String, Rule> limits();

  /** What looks up its keys. */
  Inspector inspector();

  /** Where it counts, in words. */
  String store();
}
