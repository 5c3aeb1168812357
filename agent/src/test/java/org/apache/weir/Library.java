package org.apache.weir;

import dev.weir.annotation.RateLimit;

/** Stands in the package of a well-known library. */
public interface Library {
  @RateLimit(value = "2/d", key = "global")
  void lend();

  @RateLimit("2/d")
  @interface Rare {}

  /** The agent does not read its supertypes. */
  class Branch implements Library {
    @Override
    public void lend() {}
  }
}
