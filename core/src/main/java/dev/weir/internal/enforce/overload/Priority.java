package dev.weir.internal.enforce.overload;

import dev.weir.internal.support.Spelling;

/** How much a request matters. The first is shed last. */
public enum Priority {
  CRITICAL,
  NORMAL,
  SHEDDABLE;

  @Override
  public String toString() {
    return Spelling.keyword(name());
  }
}
