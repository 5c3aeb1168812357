package dev.weir.internal.rules;

import dev.weir.internal.algorithm.Bounds;
import dev.weir.internal.key.Caller;
import dev.weir.internal.key.Source;
import dev.weir.internal.key.Unreadable;
import dev.weir.internal.text.Counts;
import java.math.BigInteger;
import java.util.Optional;

/** One way to tell what a request costs: a number, or a source that gives one. */
public record Price(long fixed, Optional<Source> source) {
  public static final Price ONE = new Price(1, Optional.empty());

  private static final BigInteger MOST = BigInteger.valueOf(Bounds.MAX_COUNT);

  /** Reads a number or a source. */
  public static Price parse(String text) {
    return text.contains(":")
        ? new Price(1, Optional.of(Source.parse(text)))
        : new Price(Bounds.count("cost", Counts.parse(text)), Optional.empty());
  }

  /** Whether the application may set it during the work, so that it is read again afterwards. */
  public boolean isRevised() {
    return source.isPresent() && source.get().kind() == Source.Kind.ATTRIBUTE;
  }

  /** The cost, which is 1 where the source has less or nothing. */
  public long of(Caller caller) {
    String text = source.isEmpty() ? null : source.get().read(caller);
    if (text == null) {
      return fixed;
    }
    if (!text.strip().matches("[-+]?[0-9]{1,40}")) {
      throw new Unreadable(400, "The cost in " + source.get() + " is not a whole number.");
    }
    return new BigInteger(text.strip()).min(MOST).max(BigInteger.ONE).longValue();
  }
}
