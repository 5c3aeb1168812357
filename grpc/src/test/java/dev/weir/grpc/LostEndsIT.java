package dev.weir.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.testkit.Await;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call frees its slot even if its listener never hears of its end, and not before that end. */
class LostEndsIT {
  private final AtomicInteger rejected = new AtomicInteger();

  @AutoClose("shutdownNow")
  private final ThreadPoolExecutor executor =
      new ThreadPoolExecutor(
          2,
          2,
          0,
          SECONDS,
          new ArrayBlockingQueue<>(4),
          (task, pool) -> {
            rejected.incrementAndGet();
            throw new RejectedExecutionException("full");
          });

  /** Keeps every listener, so that a garbage collection cannot pass for a release. */
  private final List<ServerCall.Listener<?>> listeners = new CopyOnWriteArrayList<>();

  private final ServerInterceptor keeping =
      new ServerInterceptor() {
        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
          ServerCall.Listener<Q> listener = next.startCall(call, headers);
          listeners.add(listener);
          return switch (String.valueOf(headers.get(Exchange.key("earlier")))) {
            case "throws" -> throw new IllegalStateException("after the start");
            case "drops" -> new ServerCall.Listener<>() {};
            default -> listener;
          };
        }
      };

  /** Gives the watch the time to free a slot wrongly. A slow machine only makes a test milder. */
  static void outlastSomeChecks() throws InterruptedException {
    Thread.sleep(800);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "send"})
  void callsThatEndWhileTheExecutorIsFullFreeTheirSlots(String end) throws Exception {
    try (ShopServer server =
        new ShopServer(slots(20), builder -> builder.executor(executor).intercept(keeping))) {
      List<Exchange> calls =
          Stream.generate(() -> new Exchange(server.client, CallOptions.DEFAULT, "Stream"))
              .limit(20)
              .map(Exchange::awaitMessage)
              .toList();
      assertThat(server.open("Stream").code()).isEqualTo(RESOURCE_EXHAUSTED);

      CompletableFuture<?> gate = fillExecutor();
      try {
        calls.forEach(end.equals("cancel") ? Exchange::cancel : call -> call.send("user"));
        Await.until("their ends are rejected", () -> rejected.get() >= 20);
      } finally {
        gate.complete(null);
      }

      List<Exchange> admitted = new ArrayList<>();
      Await.until(
          "all slots can be taken again",
          () -> {
            Exchange next = server.open("Stream");
            Await.until("it is decided", () -> next.hasEnded() || !next.messages().isEmpty());
            return !next.hasEnded() && admitted.add(next) && admitted.size() == 20;
          });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"throws", "drops"})
  void aCallWhoseListenerAnEarlierInterceptorLosesFreesItsSlot(String how) throws Exception {
    try (ShopServer server = new ShopServer(slots(1), builder -> builder.intercept(keeping))) {
      server.open("Stream", "earlier=" + how).awaitMessage().cancel();

      Await.until("its slot is free", () -> server.call("Free").code() == OK);
    }
  }

  /** Without an executor, the service always speaks before the transport has set the call up. */
  @ParameterizedTest
  @ValueSource(strings = {"throws", "drops"})
  void soDoesOneThatHasNeverBeenSeenReady(String how) throws Exception {
    try (ShopServer server =
        new ShopServer(slots(1), builder -> builder.directExecutor().intercept(keeping))) {
      Exchange call = server.open("Stream", "earlier=" + how);
      Await.until("it has started", () -> call.hasEnded() || !call.messages().isEmpty());
      call.cancel();

      Await.until("its slot is free", () -> server.call("Free").code() == OK);
    }
  }

  @Test
  void aStreamThatIsFloodedBeforeItIsSetUpKeepsItsSlot() throws Exception {
    try (ShopServer server = new ShopServer(slots(1), builder -> builder.directExecutor())) {
      assertKeepsItsSlot(server.client, server.shop, "Stream.flood");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Stream", "Stream.flood"})
  void aStreamWhoseClientDoesNotReadKeepsItsSlot(String method) throws Exception {
    try (ShopServer server = new ShopServer(slots(1), any -> {})) {
      assertKeepsItsSlot(server.client, server.shop, method);
    }
  }

  @Test
  void soDoesOneFromTheSameProcess() throws Exception {
    Shop shop = new Shop();
    try (Weir weir = slots(1)) {
      Server server =
          InProcessServerBuilder.forName("shop")
              .fallbackHandlerRegistry(shop)
              .intercept(new RateLimitInterceptor(weir))
              .build()
              .start();
      ManagedChannel client = InProcessChannelBuilder.forName("shop").build();
      try {
        assertKeepsItsSlot(client, shop, "Stream");
      } finally {
        client.shutdownNow();
        server.shutdownNow();
      }
    }
  }

  private static void assertKeepsItsSlot(Channel client, Shop shop, String method)
      throws InterruptedException {
    ClientCall<String, String> call = client.newCall(Shop.method(method), CallOptions.DEFAULT);
    call.start(new ClientCall.Listener<>() {}, new Metadata());
    Await.until("it has started", () -> shop.started.contains(method));
    outlastSomeChecks();
    assertThat(new Exchange(client, "Free").finish("user").code()).isEqualTo(RESOURCE_EXHAUSTED);

    call.cancel("the client has gone", null);
    Await.until("its slot is free", () -> new Exchange(client, "Free").finish("user").code() == OK);
  }

  /** Takes both threads and the whole queue, until the result is completed. */
  private CompletableFuture<?> fillExecutor() {
    CompletableFuture<?> gate = new CompletableFuture<>();
    AtomicInteger blocked = new AtomicInteger();
    Runnable task =
        () -> {
          blocked.incrementAndGet();
          gate.join();
        };
    Await.until(
        "the executor is full",
        () -> {
          boolean full = blocked.get() == 2;
          while (executor.getQueue().offer(task)) {
            full = false;
          }
          return full;
        });
    rejected.set(0);
    return gate;
  }

  private static Weir slots(int max) {
    Map<String, ?> limit =
        Map.of("http", "/**", "algorithm", "concurrency", "max", max, "key", "global");
    return Weir.builder()
        .rules("weir", Map.of("limits", Map.of("slots", limit)))
        .inMemory()
        .build();
  }
}
