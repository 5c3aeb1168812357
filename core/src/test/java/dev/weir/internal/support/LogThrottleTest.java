package dev.weir.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LogThrottleTest {
  @Test
  void itIsDueAtFirstAndThenOnceAnIntervalEvenAsTheClockWraps() {
    long start = Long.MAX_VALUE - 5;
    AtomicLong clock = new AtomicLong(start);
    LogThrottle warning = new LogThrottle(Duration.ofNanos(10), clock::get);

    assertThat(
            LongStream.of(0, 0, 9, 10, 19, 50, 51)
                .filter(
                    elapsed -> {
                      clock.set(start + elapsed);
                      return warning.due();
                    }))
        .containsExactly(0L, 10L, 50L);
  }
}
