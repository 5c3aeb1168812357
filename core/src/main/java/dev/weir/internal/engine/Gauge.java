package dev.weir.internal.engine;

import java.util.function.LongSupplier;

/**
 * A figure that is worked out when a monitoring system asks for it, so requests pay nothing for it.
 *
 * @param name with dots between its words, as Micrometer has it
 * @param description without a full stop
 */
public record Gauge(String name, String description, LongSupplier source) {
  /** Its value now. */
  public long read() {
    return source.getAsLong();
  }
}
