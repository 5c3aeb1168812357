package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapter.Call;
import dev.weir.adapter.MethodGuard;
import dev.weir.internal.config.annotation.LimitedMethod;
import dev.weir.internal.config.annotation.LimitedMethod.Declared;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.internal.runtime.admin.Authorship;
import dev.weir.internal.runtime.admin.Operator;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every way in gives a key the same plan and the same cost. */
class OneAnswerTest {
  private static final int TRIES = 30;
  private static final Authorship ANN = new Authorship("ann", "a test");

  /** The rules, the provider and the operator's changes that one key meets. */
  private record Setting(
      int cost,
      String plan,
      boolean provided,
      boolean exempt,
      boolean ban,
      boolean overridden,
      boolean blocked) {
    static Setting of(Random random) {
      return new Setting(
          List.of(1, 3, 10).get(random.nextInt(3)),
          List.of("base", "pro", "internal").get(random.nextInt(3)),
          random.nextBoolean(),
          random.nextInt(3) == 0,
          random.nextBoolean(),
          random.nextBoolean(),
          random.nextInt(6) == 0);
    }

    long admits() {
      if (blocked || overridden) {
        return blocked ? 0 : 20 / cost;
      }
      return exempt || plan.equals("internal") ? TRIES : (plan.equals("pro") ? 25 : 12) / cost;
    }

    Weir start() {
      Map<String, Object> limit = new HashMap<>();
      limit.putAll(Map.of("http", "/**", "key", "header:Key", "rate", "12/h", "cost", "" + cost));
      limit.put("plans", Map.of("base", "12/h", "pro", "25/h", "internal", "unlimited"));
      limit.put("plan", provided ? "provider" : Map.of("alice", plan));
      limit.putAll(exempt ? Map.of("exempt", "key:alice") : Map.of());
      limit.putAll(ban ? Map.of("ban", "1h") : Map.of());
      Weir weir =
          Weir.builder()
              .rules(
                  "rules",
                  Map.of("store", Map.of("timeout", "1min"), "limits", Map.of("api", limit)))
              .planProvider((name, key) -> Plan.named(plan))
              .build();
      weir.runtime.fleet().start();
      Operator operator = new Operator(weir.runtime);
      Instant end = Instant.now().plusSeconds(3_600);
      if (overridden) {
        operator.override("api", List.of("alice"), List.of("20/h"), ANN, end);
      }
      if (blocked) {
        operator.block("api", List.of("alice"), ANN, end, false);
      }
      return weir;
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aRequestAMethodAndCodeAdmitWhatThePlanOfHighestRankAllows(int seed) {
    Setting setting = Setting.of(new Random(seed * 7_919L));
    List<Function<Weir, BooleanSupplier>> ways =
        List.of(
            weir -> () -> weir.guard().acquire(alice()).refusal() == null,
            weir ->
                () ->
                    weir.guard().acquireAsync(alice()).toCompletableFuture().join().refusal()
                        == null,
            weir ->
                () ->
                    method(weir).acquireAsync(alice(), null).toCompletableFuture().join().refusal()
                        == null,
            weir -> () -> weir.limiter("api").tryAcquire("alice", setting.cost).allowed(),
            weir ->
                () -> weir.limiter("api").tryAcquireAsync("alice", setting.cost).join().allowed());

    for (int way = 0; way < ways.size(); way++) {
      try (Weir weir = setting.start()) {
        BooleanSupplier passes = ways.get(way).apply(weir);
        assertThat(IntStream.range(0, TRIES).filter(i -> passes.getAsBoolean()).count())
            .as("way %d under %s", way, setting)
            .isEqualTo(setting.admits());
      }
    }
  }

  @Test
  void codeFindsTheBudgetOfAnIpv6AddressAndTheOneOfAGlobalLimit() {
    try (Weir weir =
        start(
            Map.of(
                "ip",
                Map.of("http", "/**", "rate", "5/h"),
                "all",
                Map.of("http", "/**", "rate", "9/h", "key", "global")))) {
      weir.guard().acquire(new PlainRequest("GET /").from("2001:db8::1"));

      assertThat(weir.limiter("ip").peek("2001:DB8:0::7").remaining()).isEqualTo(4);
      assertThat(weir.limiter("all").tryAcquire("anything").remaining()).isEqualTo(7);
      weir.limiter("ip").reset("2001:db8::1");
      assertThat(weir.limiter("ip").peek("2001:db8::/64").remaining()).isEqualTo(5);
    }
  }

  @Test
  void anEstimateAboveThePlanIsCappedButACostIsNot() {
    try (Weir weir =
        start(
            Map.of(
                "api",
                Map.of(
                    "http",
                    "/**",
                    "rate",
                    "500/h",
                    "cost",
                    "attribute:tokens",
                    "estimate",
                    "800")))) {
      PlainRequest known = alice();
      known.setAttribute("tokens", 800);
      assertThat(weir.guard().acquire(known).refusal()).isNotNull();

      assertThat(weir.guard().acquire(alice()).headers())
          .containsEntry("X-RateLimit-Remaining", "0");
      assertThat(weir.limiter("api").usage(PlainRequest.PEER).get(0).used()).isEqualTo(500);
    }
  }

  @Test
  void aRefusedRequestHasNotPaid() {
    try (Weir weir = start(Map.of("api", Map.of("http", "/**", "rate", "1/h")))) {
      weir.guard().acquire(alice());
      PlainRequest second = alice();

      assertThat(weir.guard().acquire(second).refusal()).isNotNull();
      assertThat(weir.guard().acquire(second).refusal()).isNotNull();
    }
  }

  @Test
  void underOverloadAnAdaptersFaultDoesNotReachTheHost() {
    try (Weir weir = Weir.builder().rules("rules", Map.of("overload", "true")).build()) {
      Call broken =
          new Call() {
            @Override
            public Object attribute(String name) {
              throw new IllegalStateException("recycled");
            }
          };

      assertThat(weir.guard().acquire(broken).refusal()).isNull();
    }
  }

  private static Weir start(Map<String, Object> limits) {
    return Weir.builder().rules("rules", Map.of("limits", limits)).build();
  }

  private static PlainRequest alice() {
    return new PlainRequest("GET /").header("Key", "alice");
  }

  private static MethodGuard method(Weir weir) {
    Declared named = new Declared("api", "@RateLimit", Optional.of(Map.of("name", "api")));
    return weir.runtime.methodGuard(
        new LimitedMethod("Shop#buy()", "buy", List.of(), List.of(named)));
  }
}
