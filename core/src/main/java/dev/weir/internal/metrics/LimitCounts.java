package dev.weir.internal.metrics;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.WeirListener.Outcome;
import dev.weir.internal.log.Occasionally;
import dev.weir.internal.text.Quoting;
import java.util.concurrent.atomic.LongAdder;

/** The decisions of one limit since start-up. */
public final class LimitCounts {
  private final LongAdder allowed = new LongAdder();
  private final LongAdder refused = new LongAdder();
  private final LongAdder shadowRefused = new LongAdder();
  private final LongAdder degraded = new LongAdder();
  private final String limit;

  /** What {@link #report} last told of. */
  private final Occasionally line = Occasionally.everyMinute();

  private long reported;

  LimitCounts(String limit) {
    this.limit = limit;
  }

  /** The limit's name. */
  public String limit() {
    return limit;
  }

  /** How many had this outcome. */
  public long of(Outcome outcome) {
    return adder(outcome).sum();
  }

  /** How many were made without Redis. */
  public long degraded() {
    return degraded.sum();
  }

  void count(Outcome outcome, boolean withoutRedis) {
    adder(outcome).increment();
    if (withoutRedis) {
      degraded.increment();
    }
  }

  /** Logs the new refusals, at most once a minute. It is for one thread. */
  void report() {
    long shadowed = shadowRefused.sum();
    long total = refused.sum() + shadowed;
    if (total > reported && line.due()) {
      LOG.info(
          "Weir limit {} has refused {} since start-up{}",
          Quoting.quote(limit),
          total - shadowed,
          shadowed == 0 ? "" : ", and as a shadow would have refused " + shadowed);
      reported = total;
    }
  }

  private LongAdder adder(Outcome outcome) {
    return switch (outcome) {
      case ALLOWED -> allowed;
      case REFUSED -> refused;
      case SHADOW_REFUSED -> shadowRefused;
    };
  }
}
