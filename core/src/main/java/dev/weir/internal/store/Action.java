package dev.weir.internal.store;

/** What to do with the permit requests of one decision. The ordinals are known to decide.lua. */
public enum Action {
  /** Charge all of them if all fit, else none. */
  ACQUIRE,
  /** Say whether they would fit. */
  PEEK,
  /** Forget what their keys have spent. */
  RESET,
  /** Charge them for work that is done, whether they fit or not. */
  CHARGE,
  /** Give back what their receipts were charged. */
  REFUND,
  /** Refund them and charge them anew, so that they last another period. */
  RENEW
}
