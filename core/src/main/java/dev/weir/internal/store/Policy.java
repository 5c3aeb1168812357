package dev.weir.internal.store;

/**
 * How the budgets of a limit are enforced.
 *
 * @param shadow counted as if enforced, but never refusing
 */
public record Policy(boolean shadow) {
  public static final Policy USUAL = new Policy(false);
}
