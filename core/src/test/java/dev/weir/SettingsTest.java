package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weir.testkit.RedisServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A Weir whose rules come as maps and lists, as a framework's properties do. */
class SettingsTest {
  @Test
  void theyAreReadAsAFileIsAndAKeyMayLackItsDashes() {
    try (Weir weir = limit(Map.of("rate", List.of("2/h", "9/d"), "onMissingKey", "skip")).build()) {
      RateLimiter api = weir.limiter("api");

      assertThat(api.tryAcquire("ann", 2).remaining()).isZero();
      assertThat(weir.status().limits()).containsExactly("api");
      weir.clear();
      assertThat(api.peek("ann").remaining()).isEqualTo(2);
    }
  }

  @Test
  void aMistakeNamesItsProperty() {
    assertThatIllegalArgumentException()
        .isThrownBy(limit(Map.of("rate", List.of("2/h", "9/fortnight"), "kye", "ip"))::build)
        .withMessageContainingAll(
            "weir.limits.api.rate[1]: ", "weir.limits.api.kye: unknown key \"kye\"");
  }

  @Test
  void aTreeThatHoldsItselfIsRefused() {
    Map<String, Object> endless = new HashMap<>();
    endless.put("limits", endless);

    assertThatIllegalArgumentException()
        .isThrownBy(Weir.builder().rules("weir", endless)::build)
        .withMessageContaining("nested more deeply");
  }

  @Test
  void anUnknownResolverIsAMistakeOnlyIfNoOtherCanTurnUp() {
    Weir.Builder builder =
        limit(Map.of("rate", "2/h", "key", "resolver:tennant"))
            .resolver("tenant", Object.class, request -> "acme");
    builder.build().close();

    assertThatIllegalArgumentException()
        .isThrownBy(builder.noOtherResolvers()::build)
        .withMessage("weir.limits.api.key: unknown resolver \"tennant\"; did you mean \"tenant\"?");
  }

  @Test
  void countsInRedisAreNeverClearedAndInMemoryOverridesIt() {
    try (RedisServer redis = RedisServer.start()) {
      Weir.Builder builder =
          Weir.builder().rules("weir", Map.of("store", Map.of("redis", redis.url())));
      try (Weir shared = builder.build();
          Weir alone = builder.inMemory().build()) {
        assertThatIllegalStateException().isThrownBy(shared::clear).withMessageContaining("Redis");
        assertThat(alone.status().store()).isEqualTo("memory");
      }
    }
  }

  private static Weir.Builder limit(Map<String, ?> settings) {
    return Weir.builder().rules("weir", Map.of("limits", Map.of("api", settings)));
  }
}
