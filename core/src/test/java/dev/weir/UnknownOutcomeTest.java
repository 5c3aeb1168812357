package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapter.Permit;
import dev.weir.internal.rules.request.PlainRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of a charge when the caller leaves before the work has ended. */
class UnknownOutcomeTest {
  @TempDir Path folder;
  @AutoClose private Weir weir;

  @ParameterizedTest
  @CsvSource({
    "2xx, 0, none, 1",
    "2xx, -1, none, 1",
    "401, 0, none, 1",
    "401, 0, failed, 1",
    "redirect:/login, 0, none, 1",
    "success, 0, none, 1",
    "exception, 0, none, 1",
    "2xx, 200, cancelled, 1",
    "success, 200, cancelled, 1",
    "exception, 200, cancelled, 1",
    "401, 200, cancelled, 0",
    "success, 200, failed, 0"
  })
  void aChargeIsRefundedOnlyIfItsOutcomeIsKnownNotToCount(
      String count, int status, String end, int charged) throws IOException {
    load("rate: 9/d, count: '" + count + "'");

    request()
        .complete(
            status,
            switch (end) {
              case "cancelled" -> new CancellationException();
              case "failed" -> new IOException();
              default -> null;
            });

    assertThat(remaining()).isEqualTo(9 - charged);
  }

  @Test
  void anUnknownOutcomeClearsNothing() throws IOException {
    load("rate: 9/d, count: 401, clear-on: [success, 2xx]");

    request().complete(401, null);
    request().complete(0, null);
    request().complete(200, new CancellationException());

    assertThat(remaining()).isEqualTo(7);
  }

  @Test
  void unknownOutcomesSpendTheRateButLeadToNoBan() throws IOException {
    load("rate: 2/h, count: [401, exception], ban: 30d");

    request().complete(0, null);
    request().complete(0, new CancellationException());

    assertThat(request().refusal().retryAfter().orElseThrow()).isLessThan(Duration.ofDays(1));
  }

  @Test
  void aFailureThatIsKnownLeadsToABanThoughItsClientHasLeft() throws IOException {
    load("rate: 2/h, count: [401, exception], ban: 30d");

    request().complete(401, new CancellationException());
    request().complete(0, new SecurityException());

    assertThat(request().refusal().retryAfter().orElseThrow()).isGreaterThan(Duration.ofDays(1));
  }

  @Test
  void aRequestThatIsLeftPaysItsActualCost() throws IOException {
    load("rate: 9/d, count: 2xx, cost: 'attribute:rows'");
    PlainRequest export = new PlainRequest("GET /");
    Permit permit = weir.guard().acquire(export);

    export.setAttribute("rows", 5);
    permit.complete(0, null);

    assertThat(request().headers()).containsEntry("X-RateLimit-Remaining", "3");
  }

  @Test
  void codeReportsAnUnknownOutcomeAsACancellation() throws IOException {
    load("rate: 9/d, count: 'exception:IOException', clear-on: success");
    RateLimiter limiter = weir.limiter("work");

    limiter.tryAcquire("192.0.2.1").complete(0, new IOException());
    limiter.tryAcquire("192.0.2.1").complete(0, new CancellationException());

    assertThat(limiter.tryAcquire("192.0.2.1").remaining()).isEqualTo(6);
  }

  private void load(String limit) throws IOException {
    String rules = "{http: {headers: [x-ratelimit]}, limits: {work: {http: /**, " + limit + "}}}";
    weir = Weir.load(Files.writeString(folder.resolve("weir.yaml"), rules));
  }

  private long remaining() {
    return weir.limiter("work").peek(PlainRequest.PEER).remaining();
  }

  private Permit request() {
    return weir.guard().acquire(new PlainRequest("GET /"));
  }
}
