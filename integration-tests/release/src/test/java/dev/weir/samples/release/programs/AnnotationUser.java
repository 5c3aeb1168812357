package dev.weir.samples.release.programs;

import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;

/** Calls a method with a limit of one twice. */
public final class AnnotationUser {
  private AnnotationUser() {}

  public static void main(String[] arguments) {
    greet();
    try {
      greet();
    } catch (RateLimitExceededException refusal) {
      System.out.println("refused");
    }
  }

  @RateLimit("1/h")
  private static void greet() {
    System.out.println("hello");
  }
}
