package dev.weir.agent.programs;

import dev.weir.agent.Attempts;
import dev.weir.annotation.RateLimit;

/** Prints, for each admitted call, whether OpenTelemetry's agent has opened a span around it. */
public final class Traced {
  private static final String SPAN =
      "io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.Span";

  @RateLimit(value = "2/d", key = "global")
  static void work() {
    try {
      Class<?> span = Class.forName(SPAN);
      Object current = span.getMethod("current").invoke(null);
      System.out.println("traced " + span.getMethod("isRecording").invoke(current));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  public static void main(String[] arguments) {
    Attempts.admitted(Traced::work);
  }
}
