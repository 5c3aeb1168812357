package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.programs.EveryKindOfMethod;
import dev.weir.samples.programs.OneCallTooMany;
import dev.weir.samples.programs.VisibleClasses;
import dev.weir.testkit.Child;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent in programs that have no server and no framework. */
class PlainMainIT {
  private static final String REFUSED = "export refused for about 60 minutes";

  @TempDir Path directory;

  @Test
  void theFlagAloneLimitsEveryKindOfMethod() {
    Output output = run(new Jvm().agent(), EveryKindOfMethod.class);

    assertThat(output.lines())
        .containsExactly(
            "public: 2 ran, 3 refused",
            "private: 2 ran, 3 refused",
            "static: 2 ran, 3 refused",
            "final: 2 ran, 3 refused",
            "self-called: 2 ran, 3 refused");
    assertThat(output.log()).contains("counting in memory");
  }

  @Test
  void theApplicationDoesNotSeeTheAgentsLibraries() {
    Output output =
        run(
            new Jvm().agent(),
            VisibleClasses.class,
            "dev.weir.annotation.RateLimit",
            "dev.weir.Weir",
            "com.github.benmanes.caffeine.cache.Caffeine",
            "io.github.resilience4j.circuitbreaker.CircuitBreaker",
            "io.netty.channel.Channel",
            "net.bytebuddy.ByteBuddy",
            "org.redisson.Redisson",
            "org.slf4j.Logger",
            "org.yaml.snakeyaml.Yaml");

    assertThat(output.lines()).containsExactly("dev.weir.annotation.RateLimit");
  }

  @Test
  void aMainThatReturnsExitsWithRedisConfiguredAndLeavesItsCountsToTheNext() throws IOException {
    // The long timeout keeps a busy machine from passing for an outage.
    Path rules = Files.writeString(directory.resolve("weir.yaml"), "store:\n  timeout: 30s\n");
    try (RedisServer redis = RedisServer.start()) {
      Jvm jvm = new Jvm().agent(rules).variable("WEIR_REDIS", redis.url());
      Output first = run(jvm, OneCallTooMany.class);

      assertThat(first.log()).contains("counting in Redis");
      assertThat(first.lines()).containsExactly("ran", REFUSED);
      assertThat(run(jvm, OneCallTooMany.class).lines()).containsExactly(REFUSED, REFUSED);
    }
  }

  private record Output(List<String> lines, String log) {}

  private static Output run(Jvm jvm, Class<?> main, String... arguments) {
    try (Child program = jvm.run(main, arguments)) {
      int exitCode = program.exitCode();
      assertThat(exitCode).as("the exit code, after: %s", program.err()).isZero();
      return new Output(program.out().lines().toList(), program.err());
    }
  }
}
