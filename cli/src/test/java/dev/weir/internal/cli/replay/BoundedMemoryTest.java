package dev.weir.internal.cli.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.PermitRequest;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Rate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What is said once there is no room to know everything stays true. */
class BoundedMemoryTest {
  @Test
  void theRealRefusalsLieWithinWhatTheTableSays() {
    Random random = new Random(1);
    TopRefused top = new TopRefused(List.of(ValueExtractor.IP), 100);
    Map<String, Long> real = new HashMap<>();
    for (int i = 0; i < 50_000; i++) {
      String key =
          "k" + (i > 20_000 && i % 10 == 0 ? -1 : (int) (5_000 * Math.pow(random.nextDouble(), 4)));
      real.merge(key, 1L, Long::sum);
      top.count(key);
    }

    List<TopRefused.Row> rows = top.top(100);
    assertThat(rows)
        .allSatisfy(
            row ->
                assertThat(real.remove(row.client()))
                    .isBetween(row.refusals(), row.refusals() + row.missed()));
    assertThat(real.values()).allMatch(count -> count <= top.floor());
    assertThat(rows)
        .filteredOn(row -> row.client().equals("k-1"))
        .map(TextReport::refusals)
        .singleElement()
        .asString()
        .startsWith("about ");
  }

  @Test
  void aClientWhoseLogOutgrowsTheRoomIsPromisedNothing() {
    List<Rate> rates = List.of(new Rate(Algorithm.SLIDING_WINDOW, 5, 3_600_000));
    LimitSpec spec = LimitSpec.of("api", rates.get(0));
    Clients clients = new Clients(rates, 1_000, true);
    for (int i = 0; i < 100_000; i++) {
      clients.add(new PermitRequest(spec, i < 200 ? "k" + i : "busy", 1), true, true, false, 1 + i);
    }

    assertThat(Advice.of(990, rates, clients.peaks()).settings()).isEqualTo(Map.of("rate", "1/h"));
    assertThat(Advice.of(999, rates, clients.peaks()).obstacle()).contains("-Xmx");
  }
}
