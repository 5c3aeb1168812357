package dev.weir.internal.enforce;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The limits that a request has been charged to, and the least that its client has been told
 * remains. It lives in a request attribute, so it lasts through every dispatch, and holds only JDK
 * types, so that a filter and the agent can read each other's entries.
 *
 * <p>It is one array, which is copied to change it: that least, and then the definition, the key
 * and the cost of each limit. In place of a definition there may be a {@code Runnable} that gives
 * charges back, with the path that they were made for. The other copy of Weir may be another
 * release, so the form must not change.
 */
final class AppliedLimits {
  private static final String ATTRIBUTE = "dev.weir.charged";
  private static final Long NOTHING_REPORTED = Long.MAX_VALUE;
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
    AtomicReference<Object[]> cells = new AtomicReference<>(new Object[] {NOTHING_REPORTED});
    request.setAttribute(ATTRIBUTE, cells);
    return new AppliedLimits(cells);
  }

  boolean has(Rule rule) {
    return find(rule, read()) >= 0;
  }

  /** Notes the charges of a decision that has passed, and what gives them back if anything does. */
  void add(List<Charge> charges, @Nullable Runnable refund, String path) {
    Object[] old;
    Object[] grown;
    do {
      old = read();
      int at = old.length;
      grown = Arrays.copyOf(old, at + WIDTH * (charges.size() + (refund == null ? 0 : 1)));
      for (int i = 0; i < charges.size(); i++, at += WIDTH) {
        grown[at] = charges.get(i).rule().definition();
        grown[at + KEY] = charges.get(i).key();
        grown[at + COST] = charges.get(i).cost();
      }
      if (refund != null) {
        grown[at] = refund;
        grown[at + KEY] = path;
        grown[at + COST] = 1L;
      }
    } while (!cells.compareAndSet(old, grown));
  }

  /** Takes what gives back the charges that were made for a path. Each can be taken only once. */
  List<Runnable> takeRefunds(String path) {
    Object[] known = read();
    List<Runnable> refunds = new ArrayList<>(0);
    for (int at = 1; at < known.length; at += WIDTH) {
      if (known[at] instanceof Runnable refund
          && known[at + KEY].equals(path)
          && swap(at + COST, 0) > 0) {
        refunds.add(refund);
      }
    }
    return refunds;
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
    // Only headers depend on it, so a race between two threads of one request does no harm.
    read()[0] = remaining;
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
