package dev.weir.internal.agent.http;

import dev.weir.internal.enforce.Gate;
import org.jspecify.annotations.Nullable;

/** The request that each thread is serving. */
public final class Visits {
  @SuppressWarnings("ThreadLocalUsage") // there is one instance
  private final ThreadLocal<@Nullable Visit> innermost = new ThreadLocal<>();

  final Gate gate;

  /** Makes one for requests that pass this gate. */
  public Visits(Gate gate) {
    this.gate = gate;
  }

  /** This thread's innermost visit, or null outside a request. */
  public @Nullable Visit current() {
    return innermost.get();
  }

  void setCurrent(@Nullable Visit visit) {
    innermost.set(visit);
  }
}
