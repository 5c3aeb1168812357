package dev.weir.internal.store.algorithm;

import java.math.BigInteger;

/** Arithmetic whose middle step may not fit a long: 10^12 permits times a year is 3 × 10^22. */
final class LongMath {
  private static final BigInteger MAX = BigInteger.valueOf(Long.MAX_VALUE);

  private LongMath() {}

  /** {@code a × b / c}, rounded down, for operands that are not negative. */
  static long mulDiv(long a, long b, long c) {
    return mulAddDiv(a, b, 0, c);
  }

  /** {@code (a × b + addend) / c}, rounded down to a long, for a sum that is not negative. */
  static long mulAddDiv(long a, long b, long addend, long c) {
    long product = a * b;
    if (Math.multiplyHigh(a, b) == 0 && product >= 0 && product + addend >= 0) {
      return (product + addend) / c;
    }
    return BigInteger.valueOf(a)
        .multiply(BigInteger.valueOf(b))
        .add(BigInteger.valueOf(addend))
        .divide(BigInteger.valueOf(c))
        .min(MAX)
        .longValueExact();
  }
}
