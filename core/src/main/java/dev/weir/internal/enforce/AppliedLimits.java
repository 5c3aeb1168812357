package dev.weir.internal.enforce;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The limits that a request has been charged to, and the least that its client has been told
 * remains. It lives in a request attribute, so it lasts through every dispatch, and holds only JDK
 * types, so that a filter and the agent can read each other's entries.
 *
 * <p>It is one array, which is copied to change it: that least, and then the definition, the key
 * and the cost of each limit. The other copy of Weir may be another release, so the form must not
 * change.
 */
final class AppliedLimits {
  private static final String ATTRIBUTE = "dev.weir.charged";
  private static final Object[] BLANK = {Long.MAX_VALUE};
  private static final int KEY = 1;
  private static final int COST = 2;
  private static final int WIDTH = 3;

  private final AtomicReference<Object[]> cells;

  private AppliedLimits(AtomicReference<Object[]> cells) {
    this.cells = cells;
  }

  @SuppressWarnings("unchecked") // nobody else writes this attribute
  static AppliedLimits of(Call request) {
    if (request.attribute(ATTRIBUTE) instanceof AtomicReference<?> cells) {
      return new AppliedLimits((AtomicReference<Object[]>) cells);
    }
    AtomicReference<Object[]> cells = new AtomicReference<>(BLANK);
    request.setAttribute(ATTRIBUTE, cells);
    return new AppliedLimits(cells);
  }

  boolean has(Rule rule) {
    return find(rule, read()) >= 0;
  }

  void add(Charge charge) {
    cells.updateAndGet(
        old -> {
          Object[] grown = Arrays.copyOf(old, old.length + WIDTH);
          grown[old.length] = charge.rule().definition();
          grown[old.length + KEY] = charge.key();
          grown[old.length + COST] = charge.cost();
          return grown;
        });
  }

  /** What has been paid toward a charge. It can be redeemed only once. */
  long redeem(Charge charge) {
    Object[] known = read();
    int at = find(charge.rule(), known);
    return at >= 0 && known[at + KEY].equals(charge.key()) ? swap(at + COST, 0) : 0;
  }

  /** The least that the client has been told remains, or {@link Long#MAX_VALUE}. */
  long reported() {
    return (Long) read()[0];
  }

  void report(long remaining) {
    swap(0, remaining);
  }

  private Object[] read() {
    return Objects.requireNonNull(cells.get());
  }

  private long swap(int index, long number) {
    Object[] before =
        cells.getAndUpdate(
            old -> {
              Object[] changed = old.clone();
              changed[index] = number;
              return changed;
            });
    return (Long) before[index];
  }

  private static int find(Rule rule, Object[] cells) {
    for (int at = 1; at < cells.length; at += WIDTH) {
      if (cells[at].equals(rule.definition())) {
        return at;
      }
    }
    return -1;
  }
}
