package dev.weir.internal.runtime.fleet;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LiveServersTest {
  private final LiveServers live = new LiveServers("me");

  @BeforeEach
  void hearOfTwoOthers() {
    assertThat(at(1_000, "a:x", 500, "b:x", 600)).containsOnlyKeys("a", "b");
  }

  @Test
  void aServerThatHasDiedCountsUntilItHasBeenSilentForFiveSeconds() {
    assertThat(at(5_500, "a:x", 500, "me:x", 4_500, "b:x", 5_000)).containsOnlyKeys("a", "b");
    assertThat(at(6_500, "a:x", 500, "me:x", 5_500, "b:x", 6_000)).containsOnlyKeys("b");
  }

  @Test
  void aServerWhoseLimitsHaveChangedCountsOnceWithItsNewOnes() {
    assertThat(at(2_000, "a:x", 500, "me:x", 1_000, "a:y", 1_500)).containsExactly(entry("a", "y"));
  }

  @Test
  void afterAnOutageTheOthersHaveTimeToComeBack() {
    live.interrupt();

    assertThat(at(60_000, "me:x", 59_000)).containsOnlyKeys("a", "b");
    assertThat(at(69_000, "me:x", 68_000)).containsOnlyKeys("a", "b");
    assertThat(at(70_000, "me:x", 69_000, "b:x", 69_500)).containsOnlyKeys("b");
  }

  @Test
  void aRedisThatHasLostTheRosterDoesNotMakeAServerAlone() {
    assertThat(at(2_000)).containsOnlyKeys("a", "b");
  }

  private Map<String, String> at(Object... roster) {
    List<String> texts = Stream.of(roster).map(Object::toString).toList();
    return live.update(texts);
  }
}
