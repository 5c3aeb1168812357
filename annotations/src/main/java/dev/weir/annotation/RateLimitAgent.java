package dev.weir.annotation;

/**
 * Tells whether the agent enforces {@link RateLimit}, for an application that would rather not
 * start without its limits. It is safe for any number of threads.
 */
public final class RateLimitAgent {
  private RateLimitAgent() {}

  /** Whether this JVM runs with {@code -javaagent:weir-agent.jar}. */
  public static boolean isActive() {
    return Class.forName(Object.class.getModule(), "java.lang.WeirBridge") != null;
  }
}
