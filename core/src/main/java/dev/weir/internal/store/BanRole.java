package dev.weir.internal.store;

/** The part that a budget plays in a decision. Any budget that is spent refuses the request. */
public enum BanRole {
  /** It is charged when the request passes. */
  RATE,
  /** The same, and to find it spent starts the ban that comes next in the decision. */
  RATE_WITH_BAN,
  /** To find it spent starts the ban that comes next. It is charged only after the work. */
  FAILURES,
  /** It is spent whole when the ban starts, and so refuses until its window ends. */
  BAN;

  /** Whether a request that passes is charged to it. */
  public boolean isRate() {
    return this == RATE || this == RATE_WITH_BAN;
  }

  /** Whether a refusal starts a ban. */
  public boolean startsBan() {
    return this == RATE_WITH_BAN || this == FAILURES;
  }
}
