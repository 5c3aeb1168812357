package dev.weir.agent;

import dev.weir.annotation.RateLimitExceededException;

/** Calls a limited method more often than any limit in these tests allows. */
public final class Attempts {
  public static final int ALL = 10;

  private Attempts() {}

  /** How many of {@link #ALL} calls were not refused. */
  public static int admitted(Runnable call) {
    int refused = 0;
    for (int i = 0; i < ALL; i++) {
      try {
        call.run();
      } catch (RateLimitExceededException e) {
        refused++;
      }
    }
    return ALL - refused;
  }

  /** The message of a call that a mistake in its limit keeps from running, or else "ran". */
  public static String failure(Runnable call) {
    try {
      call.run();
      return "ran";
    } catch (IllegalStateException e) {
      return e.getMessage();
    }
  }
}
