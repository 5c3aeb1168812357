package dev.weir.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.adapter.Call;
import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a method's limit applies, and what its client is told. */
class MethodRefusalsTest {
  private static final String RULES =
      """
      http: {refusal: {body: slow down}}
      limits:
        maps: {rate: 1/h, outbound: true}
        texts: {rate: 1/h, outbound: true, methods: "*.Service#text"}
        tenants: {rate: 1/h, outbound: true, key: ip}
        export: {rate: 1/h, refusal: {status: 402}}
        bots: {rate: 0/s, when: {header: {User-Agent: "*bot*"}}}
      """;
  private static final Call BOT =
      new Call() {
        @Override
        public List<String> headers(String name) {
          return name.equalsIgnoreCase("User-Agent") ? List.of("GPTBot") : List.of();
        }
      };

  @AutoClose private Weir weir;

  static class Service {
    @RateLimit(value = "1/h", outbound = true)
    public void pay() {}

    @RateLimit(name = "maps", value = "9/h")
    public void locate() {}

    @RateLimit(name = "own", value = "5/h")
    @RateLimit(name = "maps")
    public void both() {}

    public void text() {}

    @RateLimit(value = "1/h", outbound = true, key = "ip")
    public void payByAddress() {}

    @RateLimit(name = "tenants")
    public void locateByAddress() {}

    @RateLimit(name = "export")
    public void export() {}

    @RateLimit(name = "bots")
    public void search() {}
  }

  @BeforeEach
  void load(@TempDir Path directory) throws IOException {
    weir = Weir.load(Files.writeString(directory.resolve("weir.yaml"), RULES));
  }

  @Test
  void anOutboundLimitSendsNoHeadersAndRefusesWithA503() throws Exception {
    for (String method : List.of("pay", "locate")) {
      assertThat(call(method, BOT).headers()).isEmpty();

      Permit refused = call(method, BOT);
      assertThat(refused.headers()).isEmpty();
      assertIsOutbound(refused.refusal());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "pay, 1",
    "locate, 1",
    "text, 1",
    "payByAddress, 3",
    "locateByAddress, 3",
    "export, 3"
  })
  void anOutboundLimitHasOneBudgetForAllClientsUnlessItNamesAKey(String method, int expected)
      throws Exception {
    int admitted = 0;
    for (String client : List.of("192.0.2.1", "192.0.2.2", "192.0.2.3", "192.0.2.1")) {
      admitted += call(method, from(client)).refusal() == null ? 1 : 0;
    }

    assertThat(admitted).isEqualTo(expected);
  }

  @Test
  void theHeadersDescribeTheClientsOwnLimitEvenIfAnOutboundOneIsTighter() throws Exception {
    assertThat(call("both", BOT).headers()).containsEntry("X-RateLimit-Remaining", "4");
    assertIsOutbound(call("both", BOT).refusal());
  }

  @Test
  void aThrownRefusalIsOutboundIfItOrTheRulesSaySo() {
    Duration wait = Duration.ofSeconds(7);

    assertIsOutbound(answer(new RateLimitExceededException("maps", wait)));
    assertIsOutbound(answer(new RateLimitExceededException("unknown", wait, true)));
    assertThat(answer(new RateLimitExceededException("unknown", wait)).status()).isEqualTo(429);
  }

  @Test
  void aMethodsLimitHasItsOwnRefusalAlsoWhenOnlyItsExceptionReachesTheRequest() throws Exception {
    call("export", BOT);

    assertThat(
            List.of(
                call("export", BOT).refusal(),
                answer(new RateLimitExceededException("export", null))))
        .map(refusal -> refusal.status() + " " + new String(refusal.body(), UTF_8))
        .containsOnly("402 slow down");
  }

  @Test
  void conditionsAreTestedOnTheRequestAndACallWithoutOneIsReported() throws Exception {
    assertThat(call("search", BOT).refusal()).isNotNull();
    assertThat(call("search", new Call() {}).refusal()).isNull();
    assertThat(weir.status().unappliedLimits()).isEmpty();

    assertThat(call("search", null).refusal()).isNull();
    assertThat(weir.status().unappliedLimits())
        .containsOnlyKeys("limit \"bots\" on calls outside a request");
  }

  private static void assertIsOutbound(Refusal refusal) {
    assertThat(refusal.outbound()).isTrue();
    assertThat(refusal.status()).isEqualTo(503);
    assertThat(refusal.headers()).containsKey("Retry-After");
    assertThat(new String(refusal.body(), UTF_8)).contains("temporary-reduced-capacity");
  }

  private static Call from(String address) {
    return new Call() {
      @Override
      public String peer() {
        return address;
      }
    };
  }

  private Refusal answer(RateLimitExceededException thrown) {
    return weir.guard().refusal(new Call() {}, thrown);
  }

  private Permit call(String method, Call request) throws NoSuchMethodException {
    MethodGuard guard =
        weir.methodGuard(Service.class.getMethod(method), Service.class, text -> text)
            .orElseThrow();
    Permit permit = guard.acquire(request, null);
    permit.complete(0, null);
    return permit;
  }
}
