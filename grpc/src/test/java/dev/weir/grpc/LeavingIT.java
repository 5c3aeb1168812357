package dev.weir.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.testkit.Await;
import io.grpc.CallOptions;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A client gains nothing by leaving before its answer. */
class LeavingIT {
  private volatile boolean cancelled;

  @ParameterizedTest
  @ValueSource(strings = {"user", "CANCELLED", "break"})
  void aCancelledCallKeepsItsChargeWhateverItsServiceThenDoes(String end) throws Exception {
    try (ShopServer server = serve(Map.of("rate", "3/d", "count", List.of("2xx")))) {
      working(server, server.open("Limited"), end).cancel();
      awaitIdle();

      assertThat(server.call("Limited").header("x-ratelimit-remaining")).isEqualTo("1");
    }
  }

  @Test
  void aCallThatPassesItsDeadlineKeepsItsCharge() throws Exception {
    try (ShopServer server = serve(Map.of("rate", "3/d", "count", List.of("2xx")))) {
      server.call("Free");
      CallOptions brief = CallOptions.DEFAULT.withDeadlineAfter(3, SECONDS);
      working(server, new Exchange(server.client, brief, "Limited"), "DEADLINE_EXCEEDED").code();
      awaitIdle();

      assertThat(server.call("Limited").header("x-ratelimit-remaining")).isEqualTo("1");
    }
  }

  @Test
  void aCallWhoseConnectionIsDroppedKeepsItsCharge() throws Exception {
    try (ShopServer server = serve(Map.of("rate", "3/d", "count", List.of("2xx")))) {
      server.open("StreamLimited").awaitMessage();
      server.client.shutdownNow();
      awaitIdle();

      Exchange next = new Exchange(server.retryingClient, "Limited").finish("user");
      assertThat(next.header("x-ratelimit-remaining")).isEqualTo("1");
    }
  }

  @Test
  void aCancelledCallClearsNoFailedLogin() throws Exception {
    // With a success among its outcomes, the limit sends headers.
    Map<String, ?> login =
        Map.of("rate", "3/d", "count", List.of(299, 401), "clear-on", List.of("success"));
    try (ShopServer server = serve(login)) {
      assertThat(server.open("Limited").finish("UNAUTHENTICATED").code())
          .isEqualTo(UNAUTHENTICATED);
      working(server, server.open("Limited"), "user").cancel();
      awaitIdle();

      assertThat(server.call("Limited").header("x-ratelimit-remaining")).isEqualTo("0");
    }
  }

  @Test
  void aCancelledCallHoldsItsSlotWhileItsServiceStillWorks() throws Exception {
    try (ShopServer server = serve(Map.of("algorithm", "concurrency", "max", 1))) {
      CompletableFuture<?> gate = new CompletableFuture<>();
      server.shop.gate = gate;
      try {
        working(server, server.open("Limited"), "user").cancel();
        LostEndsIT.outlastSomeChecks();

        assertThat(server.call("Limited").code()).isEqualTo(RESOURCE_EXHAUSTED);
      } finally {
        gate.complete(null);
      }
      Await.until("its slot is free", () -> server.call("Limited").code() == OK);
    }
  }

  private static Exchange working(ShopServer server, Exchange exchange, String end) {
    exchange.send("late:" + end);
    Await.until("the service works", () -> !server.shop.working.isEmpty());
    return exchange;
  }

  /** Weir has settled a call by the time that an earlier interceptor has heard of the end. */
  private void awaitIdle() {
    Await.until("the call has ended", () -> cancelled);
  }

  private ShopServer serve(Map<String, ?> settings) throws IOException {
    Map<String, Object> limit = new HashMap<>(settings);
    limit.put("http", "/shop.Shop/*Limited");
    Map<String, ?> rules = Map.of("limits", Map.of("limited", limit));
    Weir weir = Weir.builder().rules("weir", rules).inMemory().build();
    return new ShopServer(weir, builder -> builder.intercept(new Cancellations()));
  }

  private final class Cancellations implements ServerInterceptor {
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
      return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
        @Override
        public void onCancel() {
          super.onCancel();
          cancelled = true;
        }
      };
    }
  }
}
