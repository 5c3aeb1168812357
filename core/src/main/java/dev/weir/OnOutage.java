package dev.weir;

/**
 * What a limit does while Redis gives no answer. Such decisions are {@link Decision#degraded}. Like
 * any enum, it is safe for any number of threads.
 */
public enum OnOutage {
  /** Each instance goes on counting for itself, and charges Redis for that when it is back. */
  LOCAL,
  /** Every request passes. If Redis is answering but overloaded, this is {@link #LOCAL}. */
  ALLOW,
  /** No request passes, once any leased permits are spent. Over HTTP that is a 503. */
  DENY
}
