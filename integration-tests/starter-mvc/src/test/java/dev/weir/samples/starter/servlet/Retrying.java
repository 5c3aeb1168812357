package dev.weir.samples.starter.servlet;

import dev.weir.annotation.RateLimit;
import dev.weir.samples.starter.methods.FourAttempts;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Pages that retry a partner who always fails, and who counts the attempts of each client. */
@EnableAsync(proxyTargetClass = true)
@Import({FourAttempts.Enabled.class, Retrying.Partner.class, Retrying.Pages.class})
class Retrying {
  private static final Map<String, Integer> SENT = new ConcurrentHashMap<>();

  /** Each attempt after the first is on another thread. */
  private static final Retry LATER =
      Retry.fixedDelay(9, Duration.ofMillis(1))
          .onRetryExhaustedThrow((retry, last) -> last.failure());

  static class Partner {
    @RateLimit(value = "2/h", key = "header:X-Client")
    public Mono<String> mono(String client) {
      return Mono.fromCallable(() -> fail(client));
    }

    @Async
    @FourAttempts
    @RateLimit(value = "2/h", key = "header:X-Client", outbound = true)
    public CompletableFuture<String> async(String client) {
      return CompletableFuture.completedFuture(fail(client));
    }
  }

  @RestController
  record Pages(Partner partner) {
    @GetMapping("/retried/mono")
    Mono<String> mono(@RequestHeader("X-Client") String client) {
      return partner.mono(client).retryWhen(LATER);
    }

    @GetMapping("/retried/async")
    CompletableFuture<String> async(@RequestHeader("X-Client") String client) {
      return partner.async(client);
    }

    @GetMapping("/retried/sent")
    String sent(@RequestHeader("X-Client") String client) {
      return "" + SENT.get(client);
    }
  }

  private static String fail(String client) {
    SENT.merge(client, 1, Integer::sum);
    throw new IllegalStateException("the partner is down");
  }

  /** What a new client's request gets, as in "429 after 2 attempts". */
  static String outcome(Site site, String page, String client) {
    int status = site.get("/retried/" + page, "X-Client", client).statusCode();
    return "%d after %s attempts"
        .formatted(status, site.get("/retried/sent", "X-Client", client).body());
  }
}
