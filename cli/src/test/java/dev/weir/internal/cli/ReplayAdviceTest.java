package dev.weir.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.support.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A replay with the advice applied gives what the advice promised. */
class ReplayAdviceTest {
  private static final List<String> ALGORITHMS =
      List.of(
          "rolling-window",
          "fixed-window",
          "weighted-window",
          "sliding-window",
          "token-bucket",
          "leaky-bucket");
  private static final List<String> RATES =
      List.of("10/min", "[2/s, 20/min]", "[3/10s, 9/5min, 40/month]", "30/d");

  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource("seeds")
  void theAdviceKeepsItsPromise(int seed) throws IOException {
    Random random = new Random(seed);
    List<Map<String, String>> limits = new ArrayList<>(List.of(limit(seed, random)));
    if (seed >= 24) {
      limits.add(limit(random.nextInt(24), random));
    }
    String log = log(traffic(random));
    List<JsonValue> before = replay(limits, log);

    for (int share = 0; share < 2; share++) {
      List<Map<String, String>> advised = new ArrayList<>();
      for (int i = 0; i < limits.size(); i++) {
        advised.add(applied(limits.get(i), before.get(i).get("advice").items().get(share)));
      }
      // Each must hold whether the other limit is changed with it or not.
      List<Map<String, String>> firstOnly = new ArrayList<>(limits);
      firstOnly.set(0, advised.get(0));
      List<JsonValue> after = new ArrayList<>(replay(advised, log));
      after.add(replay(firstOnly, log).get(0));
      for (JsonValue limit : after) {
        assertThat(limit.get("refusedClients").number())
            .as("%s", advised)
            .isLessThanOrEqualTo(limit.get("clients").number() / (share == 0 ? 100 : 1_000));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5})
  void oneLessThanTheAdviceIsNotEnough(int algorithm) throws IOException {
    Map<String, String> limit = Map.of("algorithm", ALGORITHMS.get(algorithm), "rate", "10/min");
    String log = log(traffic(new Random(algorithm)));
    JsonValue report = replay(List.of(limit), log).get(0);
    Map<String, String> tighter = applied(limit, report.get("advice").items().get(0));
    long less = report.get("sparing").items().get(0).get("p99").number() - 1;
    tighter.put(algorithm < 4 ? "rate" : "burst", less + (algorithm < 4 ? "/min" : ""));

    assertThat(replay(List.of(tighter), log).get(0).get("refusedClients").number())
        .isGreaterThan(report.get("clients").number() / 100);
  }

  @Test
  void aLimitThatMeetsNoRequestPointsToTheContextPath() throws IOException {
    String behindAContext = line(0, 1, 200).replace("/api", "/shop/api");
    Shell shell = shell(List.of(Map.of("rate", "1/h")));

    assertThat(shell.text("replay", log(Stream.of(behindAContext)))).contains("--context-path");
    assertThat(shell.text("replay", log(Stream.of(line(0, 1, 200)))))
        .doesNotContain("--context-path");
  }

  @Test
  void aQueueNeedsItsWaitAsWellAsItsBurst() throws IOException {
    List<Map<String, String>> limits =
        List.of(Map.of("algorithm", "leaky-bucket", "rate", "10/min"));

    assertThat(shell(limits).text("replay", log(Stream.generate(() -> line(0, 1, 200)).limit(104))))
        .contains("to spare 99% of clients, set burst: 103 and max-wait: 618s");
    assertThat(shell(limits).text("replay", log(Stream.generate(() -> line(0, 1, 200)).limit(700))))
        .contains("no setting is known to spare 99% of clients", "raise the rate");
  }

  @Test
  void clientsOnAnotherPlanAreLeftOutOfThePromise() throws IOException {
    Map<String, String> limit =
        Map.of("rate", "[1/s, 5/min]", "plans", "{gold: [1/s, 50/min]}", "plan", "query:plan");
    String gold = line(0, 2, 200).replace("/api", "/api?plan=gold");

    assertThat(
            shell(List.of(limit))
                .text("replay", log(Stream.of(line(0, 1, 200).repeat(2), gold.repeat(9)))))
        .contains("to spare 99% of the clients on the base rate, set rate: [2/s, 2/min]");
  }

  @Test
  void aSlowAndSteadyOffenderHeadsTheListAmongThousands() throws IOException {
    List<String> lines = new ArrayList<>(List.of(line(0, 0, 200)));
    for (int client = 1; client <= 6_000; client++) {
      lines.add(
          line(client, client, 200).repeat(7) + (client % 300 == 0 ? line(client, 0, 200) : ""));
    }

    JsonValue top =
        replay(List.of(Map.of("rate", "1/d", "algorithm", "sliding-window")), log(lines.stream()))
            .get(0)
            .get("topOffenders")
            .items()
            .get(0);

    assertThat(top.get("client").text()).isEqualTo("10.0.0.0");
    assertThat(top.get("refused").number()).isEqualTo(20);
  }

  static IntStream seeds() {
    return IntStream.range(0, 36);
  }

  private static Map<String, String> limit(int kind, Random random) {
    Map<String, String> limit =
        new HashMap<>(
            Map.of("algorithm", ALGORITHMS.get(kind % 6), "rate", RATES.get(kind / 6 % 4)));
    limit.compute(
        "rate",
        (key, rate) -> kind % 6 == 5 ? rate.replace("/d", "/min").replace("/5min", "/min") : rate);
    limit.putAll(
        List.<Map<String, String>>of(
                Map.of(),
                Map.of("cost", "2"),
                Map.of("count", "401", "clear-on", "success"),
                Map.of("ban", "1min"),
                Map.of("count", "401", "ban", "1min"))
            .get(random.nextInt(5)));
    return limit;
  }

  /** Some clients are quick and others persistent, so that each rate has its own heaviest ones. */
  private static Stream<String> traffic(Random random) {
    List<String> lines = new ArrayList<>();
    for (int client = 0; client < 400; client++) {
      long time = random.nextInt(100_000);
      int gap = 1 << random.nextInt(16);
      for (int left = 1 + random.nextInt(1 + random.nextInt(10 + gap / 400)); left > 0; left--) {
        time += random.nextInt(gap);
        lines.add(line(time, client, random.nextInt(4) == 0 ? 200 : 401));
      }
    }
    return lines.stream().sorted();
  }

  private static String line(long millis, int client, int status) {
    return "{\"ts\":%d,\"ip\":\"10.0.%d.%d\",\"request\":\"GET /api\",\"status\":%d}\n"
        .formatted(1_770_112_800_000L + millis, client / 256, client % 256, status)
        .replace("\"10.0.0.1\"", "\"192.0.2.1\"");
  }

  private static Map<String, String> applied(Map<String, String> limit, JsonValue advice) {
    Map<String, String> changed = new HashMap<>(limit);
    ((Map<?, ?>) advice.get("settings").value())
        .forEach((key, value) -> changed.put((String) key, ((JsonValue) value).text()));
    return changed;
  }

  private String log(Stream<String> lines) throws IOException {
    return Files.writeString(directory.resolve("access.log"), lines.collect(joining())).toString();
  }

  private List<JsonValue> replay(List<Map<String, String>> limits, String log) throws IOException {
    return shell(limits).json("replay", log).get("limits").items();
  }

  private Shell shell(List<Map<String, String>> limits) throws IOException {
    StringBuilder rules = new StringBuilder("limits:\n");
    for (int i = 0; i < limits.size(); i++) {
      rules.append("  limit" + i + ":\n    http: /api\n");
      limits.get(i).forEach((key, value) -> rules.append("    " + key + ": " + value + "\n"));
    }
    return new Shell(Files.writeString(directory.resolve("weir.yaml"), rules));
  }
}
