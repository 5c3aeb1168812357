package dev.weir.internal.enforce;

import dev.weir.Decision;
import dev.weir.internal.store.LimitResult;

/** Shows a test what the public API does not tell of a decision. */
public final class Results {
  private Results() {}

  /** The store's answer that a decision stands for. */
  public static LimitResult of(Decision decision) {
    return decision instanceof Grant grant ? grant.result : (LimitResult) decision;
  }
}
