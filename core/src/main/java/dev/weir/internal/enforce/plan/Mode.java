package dev.weir.internal.enforce.plan;

import dev.weir.internal.support.Spelling;

/** What an operator can make of a whole limit, whatever its rules say. */
public enum Mode {
  /** It counts and reports, but refuses nobody. */
  SHADOW,
  /** It refuses, even if its rules make it a shadow. */
  ENFORCE,
  /** It neither counts nor refuses. */
  OFF;

  @Override
  public String toString() {
    return Spelling.keyword(name());
  }
}
