package dev.weir.samples.programs;

import static dev.weir.annotation.RateLimit.Algorithm.FIXED_WINDOW;

import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;

/** Calls each kind of method five times, prints what became of the calls, and returns. */
public class EveryKindOfMethod {
  private static int runs;

  public static void main(String[] arguments) {
    EveryKindOfMethod target = new EveryKindOfMethod();
    report("public", target::publicMethod);
    report("private", target::privateMethod);
    report("static", EveryKindOfMethod::staticMethod);
    report("final", target::finalMethod);
    report("self-called", target::caller);
  }

  @RateLimit(value = "2/h", algorithm = FIXED_WINDOW)
  public void publicMethod() {
    runs++;
  }

  @RateLimit(value = "2/h", algorithm = FIXED_WINDOW)
  private void privateMethod() {
    runs++;
  }

  @RateLimit(value = "2/h", algorithm = FIXED_WINDOW)
  public static void staticMethod() {
    runs++;
  }

  @RateLimit(value = "2/h", algorithm = FIXED_WINDOW)
  public final void finalMethod() {
    runs++;
  }

  public void caller() {
    selfCalledMethod();
  }

  @RateLimit(value = "2/h", algorithm = FIXED_WINDOW)
  public void selfCalledMethod() {
    runs++;
  }

  private static void report(String kind, Runnable call) {
    runs = 0;
    int refusals = 0;
    for (int i = 0; i < 5; i++) {
      try {
        call.run();
      } catch (RateLimitExceededException refusal) {
        refusals++;
      }
    }
    System.out.println(kind + ": " + runs + " ran, " + refusals + " refused");
  }
}
