package dev.weir.internal.runtime.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.runtime.fleet.FleetView;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

class FleetReaderTest {
  private static final FleetView VIEW = new FleetView(List.of());

  private long now;
  private int readings;

  @Test
  void redisIsAskedOnceASecondEvenIfItFails() {
    FleetReader reader =
        new FleetReader(
            () -> {
              if (++readings > 1) {
                throw new StoreUnavailableException("Redis is away", false);
              }
              return VIEW;
            },
            Runnable::run,
            () -> now);

    for (now = 0; now < 3_000; now += 10) {
      assertThat(reader.read().isPresent()).isEqualTo(now < 1_000);
    }
    assertThat(readings).isEqualTo(3);
  }

  @Test
  void theLastViewStandsInForASlowReadingOnlyWhileItIsFresh() {
    Executor hangsAfterOne =
        task -> {
          if (++readings == 1) {
            task.run();
          }
        };
    FleetReader reader = new FleetReader(() -> VIEW, hangsAfterOne, () -> now);
    assertThat(reader.read()).contains(VIEW);

    now = 1_000;
    assertThat(reader.read()).contains(VIEW);
    now = 3_000;
    assertThat(reader.read()).isEmpty();
    assertThat(readings).isEqualTo(2);
  }
}
