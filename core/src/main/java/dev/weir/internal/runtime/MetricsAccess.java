package dev.weir.internal.runtime;

import dev.weir.internal.engine.Metrics;
import java.util.function.Function;

/**
 * Lets the Micrometer binder, which has a package of its own, reach a Weir's metrics, so that they
 * need not be public.
 */
public final class MetricsAccess {
  @SuppressWarnings({"NullAway.Init", "NonFinalStaticField"}) // set before there is any Weir
  private static Function<Object, Metrics> reader;

  private MetricsAccess() {}

  /** To be called once, by {@code Weir}'s static initialiser. */
  public static void grant(Function<Object, Metrics> metricsOfAWeir) {
    reader = metricsOfAWeir;
  }

  /** The metrics of a {@code Weir}. */
  public static Metrics of(Object weir) {
    return reader.apply(weir);
  }
}
