package dev.weir.samples.programs;

import dev.weir.annotation.RateLimit;

/** Runs no servlet container, and calls a method whose limit has a mistake. */
public final class WithoutServlets {
  private WithoutServlets() {}

  @RateLimit("2/fortnight")
  static String export() {
    return "exported";
  }

  public static void main(String[] arguments) {
    try {
      System.out.println(export());
    } catch (IllegalStateException e) {
      System.out.println(e.getMessage());
    }
  }
}
