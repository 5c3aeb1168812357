package dev.weir.internal.rules;

import dev.weir.internal.rules.key.InvalidKeyException;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.support.Counts;
import dev.weir.internal.support.LogThrottle;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;

/**
 * One way to tell what a request costs: a number, or a source that gives one.
 *
 * @param warning for a source that has given something else
 */
public record Cost(long fixed, Optional<ValueExtractor> source, LogThrottle warning) {
  public static final Cost ONE = new Cost(1, Optional.empty(), LogThrottle.once());

  private static final BigDecimal MAX = BigDecimal.valueOf(Bounds.MAX_COUNT);

  /** Reads a number or a source. */
  public static Cost parse(String text) {
    return text.contains(":")
        ? new Cost(1, Optional.of(ValueExtractor.parse(text)), LogThrottle.once())
        : new Cost(Bounds.count("cost", Counts.parse(text)), Optional.empty(), LogThrottle.once());
  }

  /** Whether the application may set it during the work, so that it is read again afterwards. */
  public boolean isRevised() {
    return source.isPresent() && source.get().kind() == ValueExtractor.Kind.ATTRIBUTE;
  }

  /** The cost, rounded up, which is 1 where the source has less or nothing. */
  public long of(InvocationContext invocation) {
    String text = source.isEmpty() ? null : source.get().read(invocation);
    if (text == null) {
      return fixed;
    }
    if (!text.strip().matches("[-+]?[0-9]{1,40}(\\.[0-9]{1,40})?([eE][-+]?[0-9]{1,2})?")) {
      throw new InvalidKeyException(400, "The cost in " + source.get() + " is not a number.");
    }
    return new BigDecimal(text.strip())
        .min(MAX)
        .max(BigDecimal.ONE)
        .setScale(0, RoundingMode.CEILING)
        .longValue();
  }
}
