package dev.weir.samples.starter.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** WebFlux under a base path, with the counts in Redis. */
@ExtendWith(OutputCaptureExtension.class)
class RedisIT extends MethodScenario {
  private final RedisServer redis = RedisServer.start();

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    start(folder, "store: {redis: \"" + redis.url() + "\", timeout: 30s}\n", "/shop");
  }

  @AfterAll
  void stop() {
    try (redis) {
      context.close();
    }
  }

  @Test
  void aPlainServiceThatMustWaitOnAnEventLoopSaysSo(CapturedOutput log) {
    // Redis answers only after the caller has begun to wait.
    redis.call("CLIENT", "PAUSE", 200);

    assertThat(get("/limited/service").apiKey("ann").statuses(2)).containsExactly(200, 429);
    assertThat(log).contains("Reports#plain, which returns a plain value");
    assertThat(BlockingCalls.take()).allMatch(call -> call.contains("ReactiveInvoker.await"));
  }
}
