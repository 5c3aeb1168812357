package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.adapter.Permit;
import dev.weir.internal.rules.request.PlainRequest;
import java.lang.management.ManagementFactory;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What bounds the memory that an estimate in a long body takes. */
class LongBodyTest {
  private static final Map<String, String> TOKENS =
      Map.of(
          "http",
          "/**",
          "rate",
          "1000/h",
          "cost",
          "attribute:tokens",
          "estimate",
          "json:max_tokens");

  @Test
  void aPromptIsScannedWithoutBeingCopied() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (Weir weir = start(Map.of())) {
      weir.guard().acquire(prompt("é"));
      PlainRequest request = prompt("é€x".repeat(1_000_000));

      long before = threads.getCurrentThreadAllocatedBytes();
      Permit permit = weir.guard().acquire(request);

      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(2_000_000);
      assertThat(permit.headers()).containsEntry("X-RateLimit-Remaining", "400");
    }
  }

  @Test
  void aPromptMayHaveSixteenMebibytesOrWhatTheRulesSay() {
    try (Weir usual = start(Map.of());
        Weir strict = start(Map.of("max-body", "1000"))) {
      assertThat(usual.guard().bodyBytesNeeded(prompt(""))).isEqualTo(16 << 20);
      assertThat(usual.guard().acquire(prompt("x".repeat(16 << 20))).refusal().status())
          .isEqualTo(413);
      assertThat(strict.guard().bodyBytesNeeded(prompt(""))).isEqualTo(1000);
      assertThat(strict.guard().acquire(prompt("x".repeat(1000))).refusal().status())
          .isEqualTo(413);
    }
  }

  private static Weir start(Map<String, String> http) {
    return Weir.builder()
        .inMemory()
        .rules("weir", Map.of("http", http, "limits", Map.of("tokens", TOKENS)))
        .build();
  }

  private static PlainRequest prompt(String text) {
    String body = "{\"prompt\":\"" + text + "\",\"max_tokens\":300}";
    return new PlainRequest("POST /").body("application/json", body.getBytes(UTF_8));
  }
}
