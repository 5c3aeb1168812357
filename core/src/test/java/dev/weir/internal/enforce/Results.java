package dev.weir.internal.enforce;

import dev.weir.Decision;
import dev.weir.internal.store.LimitResult;

/** Shows tests what the store said, which a decision keeps to itself. */
public final class Results {
  private Results() {}

  public static LimitResult of(Decision decision) {
    return decision instanceof Grant grant ? grant.result : (LimitResult) decision;
  }
}
