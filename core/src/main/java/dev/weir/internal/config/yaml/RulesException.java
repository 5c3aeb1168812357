package dev.weir.internal.config.yaml;

import java.util.List;

/** Mistakes in the rules, one to a line, each as {@code where: what; what to do}. */
public final class RulesException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** One mistake. */
  public RulesException(String where, String problem) {
    super(where + ": " + problem);
  }

  RulesException(List<String> mistakes) {
    super(String.join("\n", mistakes));
  }
}
