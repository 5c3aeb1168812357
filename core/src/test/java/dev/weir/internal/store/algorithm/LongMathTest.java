package dev.weir.internal.store.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LongMathTest {
  @ParameterizedTest
  @CsvSource({
    "1000000000000, 9000000,     7000000,     1285714285714",
    "1000000000000, 10000000,    7000000,     1428571428571",
    "1000000000000, 31622400000, 31622400001, 999999999968"
  })
  void aProductThatJustFitsOrOverflowsALongIsDividedExactly(long a, long b, long c, long quotient) {
    assertThat(LongMath.mulDiv(a, b, c)).isEqualTo(quotient);
  }
}
