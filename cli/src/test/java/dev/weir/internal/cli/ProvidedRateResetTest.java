package dev.weir.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Plan;
import dev.weir.Weir;
import dev.weir.testkit.Await;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The reset of a customer whose provider, which no command can ask, gives a daily rate. */
class ProvidedRateResetTest {
  private static final String API = "api: {key: 'header:Key', rate: 1000/month, plan: provider%s}";
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @TempDir private Path folder;

  @BeforeEach
  void countInAnEmptyRedis() {
    REDIS.call("FLUSHALL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1000/month 1/d | ''",
        "1/d | ''",
        "1/d | ', time-zone: Europe/Berlin'",
        "1/d | ', ban: 1h'"
      })
  void theCustomerPassesAgainEvenIfNoServerWasRunning(String rates, String settings)
      throws IOException {
    Path rules = write("weir.yaml", API.formatted(settings));
    Plan plan = Plan.of(rates.split(" ", -1));
    try (Weir server = start(rules, plan)) {
      assertOnlyOnePasses(server);
    }

    assertThat(new Shell(rules).text("reset api acme")).startsWith("Reset \"acme\"");

    try (Weir server = start(rules, plan)) {
      assertOnlyOnePasses(server);
    }
  }

  @Test
  void aHandleDoesItForALimitThatOnlyTheServersHave() throws IOException {
    Shell shell = new Shell(write("other.yaml", "other: {rate: 1/s}"));
    try (Weir server = start(write("weir.yaml", API.formatted("")), Plan.of("1000/month", "1/d"))) {
      assertOnlyOnePasses(server);
      Await.until("it has reported", () -> shell.text("top").matches("(?s).*api +1 +1 .*"));
      String handle = shell.json("top api").get("clients").items().get(0).get("handle").text();

      assertThat(shell.text("reset api", handle)).startsWith("Reset ");

      Await.until("the customer passes", () -> passes(server));
    }
  }

  private static void assertOnlyOnePasses(Weir server) {
    assertThat(List.of(passes(server), passes(server))).containsExactly(true, false);
  }

  private static boolean passes(Weir server) {
    return server.limiter("api").tryAcquire("acme").allowed();
  }

  private static Weir start(Path rules, Plan plan) {
    return Weir.builder().rules(rules).planProvider((limit, key) -> plan).build();
  }

  private Path write(String name, String limit) throws IOException {
    return Files.writeString(
        folder.resolve(name),
        "store: {redis: '%s', timeout: 60s}\nlimits: {%s}".formatted(REDIS.url(), limit));
  }
}
