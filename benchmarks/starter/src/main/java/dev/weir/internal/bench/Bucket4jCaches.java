package dev.weir.internal.bench;

import com.giffing.bucket4j.spring.boot.starter.config.cache.AbstractCacheResolverTemplate;
import com.giffing.bucket4j.spring.boot.starter.config.cache.SyncCacheResolver;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.jcache.configuration.CaffeineConfiguration;
import io.github.bucket4j.caffeine.CaffeineProxyManager;
import io.github.bucket4j.distributed.proxy.AbstractProxyManager;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.autoconfigure.cache.JCacheManagerCustomizer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.expression.Expression;
import org.springframework.expression.ExpressionParser;
import org.springframework.expression.spel.SpelCompilerMode;
import org.springframework.expression.spel.SpelParserConfiguration;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/**
 * Two ways to set up Bucket4j's starter in memory. Both hold a million keys at most, as Weir does.
 */
final class Bucket4jCaches {
  static final String NAME = "buckets";

  private static final long MAX_KEYS = 1_000_000;

  private Bucket4jCaches() {}

  /** As the starter's manual has it, but with no expiry and no copying of values. */
  @EnableCaching
  static class ThroughJCache {
    @Bean
    JCacheManagerCustomizer buckets() {
      CaffeineConfiguration<Object, Object> cache = new CaffeineConfiguration<>();
      cache.setMaximumSize(OptionalLong.of(MAX_KEYS));
      cache.setStoreByValue(false);
      return manager -> manager.createCache(NAME, cache);
    }
  }

  /** With beans that spare it two costs: serialising a bucket, and parsing the key's expression. */
  static class Direct {
    @Bean
    SyncCacheResolver buckets() {
      return new InCaffeine();
    }

    @Bean
    @Primary
    ExpressionParser parsingOnce() {
      Map<String, Expression> parsed = new ConcurrentHashMap<>();
      return new SpelExpressionParser(
          new SpelParserConfiguration(SpelCompilerMode.IMMEDIATE, Direct.class.getClassLoader())) {
        @Override
        public Expression parseExpression(String text) {
          return parsed.computeIfAbsent(text, super::parseExpression);
        }
      };
    }
  }

  private static final class InCaffeine extends AbstractCacheResolverTemplate<String>
      implements SyncCacheResolver {
    @Override
    public String castStringToCacheKey(String key) {
      return key;
    }

    @Override
    public boolean isAsync() {
      return false;
    }

    @Override
    public AbstractProxyManager<String> getProxyManager(String name) {
      return new CaffeineProxyManager<>(
          Caffeine.newBuilder().maximumSize(MAX_KEYS), Duration.ofMinutes(1));
    }
  }
}
