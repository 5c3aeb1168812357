package dev.weir.internal.engine.lease;

import dev.weir.internal.store.PermitRequest;

/** Permits that Redis has charged ahead of need. Its lease's lock guards what is left of it. */
final class Block {
  /** What Redis was asked, with its answer as the receipt. */
  final PermitRequest charge;

  /** The time from which its permits may no longer be handed out. */
  final long ends;

  long left;

  /** Whether what was left of it has gone back to Redis. */
  boolean returned;

  Block(PermitRequest charge, long ends) {
    this.charge = charge;
    this.ends = ends;
    this.left = charge.cost();
  }

  /** Some permits that a request has taken from a block, and may yet give back. */
  record Portion(Block block, long permits) {}
}
