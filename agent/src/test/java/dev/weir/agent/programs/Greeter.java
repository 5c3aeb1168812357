package dev.weir.agent.programs;

import dev.weir.agent.Attempts;
import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitAgent;

/** Prints whether the agent is active, and how many calls it admits. */
public final class Greeter {
  @RateLimit(value = "2/d", key = "global")
  static void greet() {}

  public static void main(String[] arguments) {
    System.out.println(RateLimitAgent.isActive() + " " + Attempts.admitted(Greeter::greet));
  }
}
