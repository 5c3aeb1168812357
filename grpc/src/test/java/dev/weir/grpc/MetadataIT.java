package dev.weir.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A client cannot choose its own address, nor give Weir and the service different values. */
class MetadataIT {
  private static final List<String> SPELLINGS =
      List.of("ann", "Ann", "%61nn", "ann,bob", "bob,ann", "ann, ann", "\"ann\"", "bob", "a n n");

  @Test
  void aServiceNeverSeesOneValueMoreOftenThanItsLimitAllows() throws Exception {
    Map<String, ?> limit =
        Map.of("http", "/**", "rate", "2/d", "key", "header:User", "on-missing-key", "reject");
    Random random = new Random(1);
    List<String> seen = new ArrayList<>();
    try (ShopServer server = new ShopServer(weir(Map.of(), limit), any -> {})) {
      for (int call = 0; call < 200; call++) {
        String[] lines =
            random
                .ints(1 + random.nextInt(3), 0, SPELLINGS.size())
                .mapToObj(index -> "user=" + SPELLINGS.get(index))
                .toArray(String[]::new);
        seen.addAll(server.call("Free", lines).messages());
      }
    }

    assertThat(seen.stream().collect(groupingBy(identity(), counting())))
        .hasSameSizeAs(SPELLINGS)
        .allSatisfy((value, times) -> assertThat(times).isEqualTo(2));
  }

  @Test
  void behindATrustedProxyOnlyTheHopThatItAddedCounts() throws Exception {
    Map<String, ?> http = Map.of("trusted-proxies", List.of("127.0.0.1"));
    try (ShopServer server =
        new ShopServer(weir(http, Map.of("http", "/**", "rate", "2/d")), any -> {})) {
      Stream<Status.Code> codes =
          Stream.of(
                  "192.0.2.1, 203.0.113.7",
                  "192.0.2.2, 203.0.113.7",
                  "192.0.2.3, 203.0.113.7",
                  "192.0.2.3, 203.0.113.8")
              .map(hops -> server.call("Free", "x-forwarded-for=" + hops).code());

      assertThat(codes).containsExactly(OK, OK, RESOURCE_EXHAUSTED, OK);
      assertThat(
              server
                  .call("Free", "x-forwarded-for=192.0.2.4", "x-forwarded-for=203.0.113.7")
                  .code())
          .isEqualTo(RESOURCE_EXHAUSTED);
    }
  }

  private static Weir weir(Map<String, ?> http, Map<String, ?> limit) {
    return Weir.builder()
        .rules("weir", Map.of("http", http, "limits", Map.of("limit", limit)))
        .inMemory()
        .build();
  }
}
