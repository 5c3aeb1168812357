package dev.weir.samples.programs;

/** Runs no servlet container. */
public final class WithoutServlets {
  private WithoutServlets() {}

  public static void main(String[] arguments) {}
}
