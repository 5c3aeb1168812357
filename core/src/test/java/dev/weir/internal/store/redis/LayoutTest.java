package dev.weir.internal.store.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.config.StoreSettings;
import dev.weir.internal.store.connection.RedisSource;
import dev.weir.testkit.Await;
import dev.weir.testkit.FaultyProxy;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.Twemproxy;
import java.time.Duration;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
  @ParameterizedTest
  @CsvSource({", false", "false, false", "true, true"})
  void subjectsShareCallsOnOneServerUnlessItIsDeclaredSharded(Boolean declared, boolean sharded) {
    try (RedisServer redis = RedisServer.start();
        RedisStore store = connect(redis.url(), declared)) {
      assertThat(store.isSharded()).isEqualTo(sharded);
      assertThat(store.layout()).isEqualTo(Layout.SINGLE);
      assertThat(redis.call("DBSIZE").number()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, true, , UNCERTAIN, true",
    "1, true, false, UNCERTAIN, false",
    "2, true, false, SHARDED, true",
    "2, false, , IGNORES_TAGS, true"
  })
  void aProxyCountsAsOneServerOnlyIfItIsBothFoundAndDeclaredSo(
      int servers, boolean tags, Boolean declared, Layout layout, boolean sharded) {
    try (Twemproxy proxy = Twemproxy.start(servers, tags ? Twemproxy.HASH_TAGS : "");
        RedisStore store = connect(proxy.url(), declared)) {
      assertThat(store.isSharded()).isEqualTo(sharded);
      assertThat(store.layout()).isEqualTo(layout);
      assertThat(proxy.servers()).allMatch(server -> server.call("DBSIZE").number() == 0);
    }
  }

  @Test
  void helloMayBeRefusedInAnyWords() {
    try (RedisServer redis = RedisServer.start("--rename-command", "HELLO", "");
        FaultyProxy proxy = new FaultyProxy(redis).rewrite("-ERR unknown", "-unsupported");
        RedisStore store = connect(proxy.url(), null)) {
      assertThat(store.layout()).isEqualTo(Layout.UNCERTAIN);
    }
  }

  @Test
  void aServerThatTakesNoWritesCountsAsShardedUntilItDoes() {
    try (RedisServer redis = RedisServer.start("--maxmemory", "1");
        RedisStore store = connect(redis.url(), null)) {
      assertThat(store.isUp() && store.isSharded()).isTrue();
      redis.call("CONFIG", "SET", "maxmemory", "0");
      Await.until("it is known to be one server", () -> !store.isSharded());
    }
  }

  private static RedisStore connect(String url, Boolean sharded) {
    RedisSource source = StoreSettings.servers(url);
    return new RedisStore(
        sharded == null ? source : source.declared(sharded),
        "weir",
        "",
        Duration.ofSeconds(10),
        InstantSource.system());
  }
}
