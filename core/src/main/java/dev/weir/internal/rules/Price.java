package dev.weir.internal.rules;

import dev.weir.internal.rules.key.Caller;
import dev.weir.internal.rules.key.Source;
import dev.weir.internal.rules.key.Unreadable;
import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.support.Counts;
import dev.weir.internal.support.Occasionally;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;

/**
 * One way to tell what a request costs: a number, or a source that gives one.
 *
 * @param warning for a source that has given something else
 */
public record Price(long fixed, Optional<Source> source, Occasionally warning) {
  public static final Price ONE = new Price(1, Optional.empty(), Occasionally.once());

  private static final BigDecimal MOST = BigDecimal.valueOf(Bounds.MAX_COUNT);

  /** Reads a number or a source. */
  public static Price parse(String text) {
    return text.contains(":")
        ? new Price(1, Optional.of(Source.parse(text)), Occasionally.once())
        : new Price(
            Bounds.count("cost", Counts.parse(text)), Optional.empty(), Occasionally.once());
  }

  /** Whether the application may set it during the work, so that it is read again afterwards. */
  public boolean isRevised() {
    return source.isPresent() && source.get().kind() == Source.Kind.ATTRIBUTE;
  }

  /** The cost, rounded up, which is 1 where the source has less or nothing. */
  public long of(Caller caller) {
    String text = source.isEmpty() ? null : source.get().read(caller);
    if (text == null) {
      return fixed;
    }
    if (!text.strip().matches("[-+]?[0-9]{1,40}(\\.[0-9]{1,40})?([eE][-+]?[0-9]{1,2})?")) {
      throw new Unreadable(400, "The cost in " + source.get() + " is not a number.");
    }
    return new BigDecimal(text.strip())
        .min(MOST)
        .max(BigDecimal.ONE)
        .setScale(0, RoundingMode.CEILING)
        .longValue();
  }
}
