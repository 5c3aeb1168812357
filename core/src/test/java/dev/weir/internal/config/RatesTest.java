package dev.weir.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Rate;
import dev.weir.internal.support.Durations;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RatesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      100/min                 | 100           | 60000
      5/15m                   | 5             | 900000
      1/250ms                 | 1             | 250
      100 / 2 Hours           | 100           | 7200000
      100r/s                  | 100           | 1000
      100 requests per minute | 100           | 60000
      1 call every 90 seconds | 1             | 90000
      1,000/day               | 1000          | 86400000
      1_000_000/h             | 1000000       | 3600000
      10'000/h                | 10000         | 3600000
      010/s                   | 10            | 1000
      1000000000000/366d      | 1000000000000 | 31622400000
      """)
  void aRateIsReadAsPeopleWriteItAndAsWeirPrintsIt(String text, long permits, long millis) {
    Rate expected = new Rate(Algorithm.FIXED_WINDOW, permits, millis);

    assertThat(parse(text)).isEqualTo(expected);
    assertThat(parse(permits + "/" + Durations.formatPeriod(millis))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"''", "/s", "5/", "'1,5/s'", "'0,500/s'", "1e3/s", "10k/s", "5/1h30m", "5/s/s"})
  void aRateThatWouldNeedAGuessIsRefused(String text) {
    assertThatThrownBy(() -> parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining('"' + text + '"');
  }

  private static Rate parse(String text) {
    return Rates.parse(text, Algorithm.FIXED_WINDOW, Optional.empty());
  }
}
