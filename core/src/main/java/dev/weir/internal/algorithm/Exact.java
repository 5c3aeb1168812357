package dev.weir.internal.algorithm;

import java.math.BigInteger;

/** Arithmetic whose middle step may not fit a long: 10^12 permits times a year is 3 × 10^22. */
final class Exact {
  private Exact() {}

  /** {@code a × b / c}, rounded down, for operands that are not negative. */
  static long mulDiv(long a, long b, long c) {
    long product = a * b;
    if (Math.multiplyHigh(a, b) == 0 && product >= 0) {
      return product / c;
    }
    return BigInteger.valueOf(a)
        .multiply(BigInteger.valueOf(b))
        .divide(BigInteger.valueOf(c))
        .longValueExact();
  }
}
