package dev.weir.internal.store.algorithm;

import dev.weir.internal.support.Spelling;
import java.util.EnumSet;
import java.util.function.Supplier;

/** The ways of counting. Each is a {@link LimiterState} here and a Lua file named after it. */
public enum Algorithm {
  ROLLING_WINDOW(RollingWindow::new),
  FIXED_WINDOW(FixedWindow::new),
  WEIGHTED_WINDOW(WeightedWindow::new),
  SLIDING_WINDOW(SlidingWindow::new),
  TOKEN_BUCKET(Bucket::new),
  LEAKY_BUCKET(Bucket::new),
  CONCURRENCY(SlidingWindow::new),
  STOCK(Balance::new);

  @SuppressWarnings("ImmutableEnumChecker") // a constructor reference
  private final Supplier<LimiterState> states;

  private final String keyword = Spelling.keyword(name());

  Algorithm(Supplier<LimiterState> states) {
    this.states = states;
  }

  /** Those that {@code algorithm} can name. A stock is named by a key of its own. */
  public static Algorithm[] choices() {
    return EnumSet.complementOf(EnumSet.of(STOCK)).toArray(Algorithm[]::new);
  }

  /** Whether it is time that frees permits, and not the end of a call or a top-up. */
  public boolean isTimed() {
    return this != CONCURRENCY && this != STOCK;
  }

  /** The state of a key that has spent nothing. */
  public LimiterState newState() {
    return states.get();
  }

  /** Whether all that is charged belongs to one window, until that ends. */
  public boolean hasWindows() {
    return this == FIXED_WINDOW || this == WEIGHTED_WINDOW;
  }

  /** The name in the rules file and in Redis keys, such as {@code fixed-window}. */
  @Override
  public String toString() {
    return keyword;
  }
}
