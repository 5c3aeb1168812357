package dev.weir.samples.starter.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Limit;
import dev.weir.Weir;
import dev.weir.annotation.RateLimit;
import dev.weir.servlet.RateLimitFilter;
import dev.weir.spring.WeirAutoConfiguration;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.cache.Caching;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.api.RedissonClient;
import org.redisson.jcache.JCachingProvider;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;

/** An application with JCache, Spring Data Redis and Redisson's starter, to which Weir is added. */
class HarmlessIT {
  @AutoClose static final RedisServer REDIS = RedisServer.start();

  @EnableAutoConfiguration
  @EnableCaching
  static class Host {}

  @Test
  void theHostKeepsItsBeansAndItsClientsAlsoWhileWeirCountsInRedis() {
    Map<String, Class<?>> before;
    try (var host =
        start("spring.autoconfigure.exclude=" + WeirAutoConfiguration.class.getName())) {
      assertThat(host.getBeanNamesForType(Weir.class)).isEmpty();
      before = ownBeans(host);
    }
    try (var host = start()) {
      assertThat(host.getBeanNamesForType(Weir.class)).hasSize(1);
      assertThat(ownBeans(host)).isEqualTo(before);
    }
    try (var host = start("weir.store.redis=" + REDIS.url(), "weir.store.timeout=30s")) {
      Limit once = Limit.slidingWindow(1, Duration.ofHours(1));
      assertThat(host.getBean(Weir.class).limiter("job", once).tryAcquire("ann").allowed())
          .isTrue();
      host.getBean(StringRedisTemplate.class).opsForValue().set("visits", "7");

      assertThat(REDIS.call("KEYS", "weir:*:job:*").items()).hasSize(1);
      assertThat(host.getBean(RedissonClient.class).getAtomicLong("visits").get()).isEqualTo(7);
      assertThat(host.getBean(CacheManager.class)).isInstanceOf(JCacheCacheManager.class);
      assertThat(ownBeans(host)).isEqualTo(before);
    }
    assertThat(Caching.getCachingProviders()).singleElement().isInstanceOf(JCachingProvider.class);
  }

  /** So with these jars or without, the host loads the same classes, services and settings. */
  @ParameterizedTest
  @ValueSource(
      classes = {Weir.class, RateLimit.class, RateLimitFilter.class, WeirAutoConfiguration.class})
  void weirsJarsHoldNothingUnderAnotherLibrarysName(Class<?> inJar)
      throws IOException, URISyntaxException {
    Path origin = Path.of(inJar.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (FileSystem jar = Files.isDirectory(origin) ? null : FileSystems.newFileSystem(origin)) {
      Path root = jar == null ? origin : jar.getPath("/");
      try (Stream<Path> files = Files.walk(root)) {
        List<String> names =
            files
                .filter(Files::isRegularFile)
                .map(file -> root.relativize(file).toString())
                .toList();

        assertThat(names).contains(inJar.getName().replace('.', '/') + ".class");
        assertThat(names)
            .filteredOn(
                name -> !name.matches(".*(dev[./_]weir|/weir/|module-info|LICENSE|NOTICE).*"))
            .filteredOn(
                name ->
                    !name.matches("META-INF/(MANIFEST.MF|THIRD-PARTY.txt|(additional-)?spring.*)"))
            .isEmpty();
      }
    }
  }

  /** The class of each bean, which a proxy would change. */
  private static Map<String, Class<?>> ownBeans(ConfigurableApplicationContext context) {
    Map<String, Class<?>> beans = new TreeMap<>();
    for (String name : context.getBeanDefinitionNames()) {
      if (!name.matches("(dev\\.)?weir.*")) {
        beans.put(name, context.getType(name));
      }
    }
    return beans;
  }

  private static ConfigurableApplicationContext start(String... properties) {
    return new SpringApplicationBuilder(Host.class)
        .properties("server.address=127.0.0.1", "server.port=0", "spring.main.banner-mode=off")
        .properties("spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + REDIS.port())
        .properties(properties)
        .run();
  }
}
