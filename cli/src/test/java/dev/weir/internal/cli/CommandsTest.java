package dev.weir.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.RateLimiter;
import dev.weir.Weir;
import dev.weir.internal.cli.Shell.Run;
import dev.weir.testkit.Ports;
import dev.weir.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  private static final String LIMITS =
      """
      limits:
        api:
          http: /api/**
          rate: 10/d
          algorithm: fixed-window
          key: header:X-Api-Key
          plan: {gold-key: pro}
          plans: {pro: 100/d}
          cost: {POST /api/export: 4}
        login:
          http: POST /login
          rate: 1/h
          algorithm: sliding-window
          key: form:user
          normalize: lowercase
          ban: 2h
      """;

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @TempDir private Path directory;
  private Path file;

  @BeforeEach
  void countInAnEmptyRedis() throws IOException {
    REDIS.call("FLUSHALL");
    REDIS.call("CONFIG", "SET", "maxmemory-policy", "noeviction");
    write(store(REDIS.url()) + LIMITS);
  }

  @Test
  void checkReportsEveryMistakeWithItsLine() throws IOException {
    write("limits:\n  a:\n    rat: 1/s\n  b:\n    rate: -1/s\n");

    assertThat(run("check").text().lines())
        .hasSize(2)
        .allMatch(line -> line.matches(".*weir.yaml:[35]: .*"));
    assertThat(run("check", "--json"))
        .matches(run -> run.exitCode() == 1 && run.text().startsWith("{\"errors\":["));
  }

  @Test
  void checkWarnsOfARateThatNeverBindsAndACostAboveItsLimit() throws IOException {
    write(
        "limits:\n  a: {rate: [1/s, 100/min]}\n  b: {rate: 1/s, cost: 2}\n  c: {rate: [20/s, 1000/h]}\n");

    assertThat(run("check").exitCode()).isZero();
    assertThat(run("check").text())
        .contains(":2: limit \"a\": 100/min rolling-window can never bind")
        .contains(":3: limit \"b\": a request that costs 2 can never pass")
        .doesNotContain("limit \"c\"");
  }

  @Test
  void checkWarnsOfAPatternInAPlanButNotOfARateOfZero() throws IOException {
    write(
        """
        limits:
          a: {rate: 9/s, key: "header:User-Agent", plan: {"*GPTBot*": bot}, plans: {bot: 0/s}}
          b: {rate: 9/s, plan: "header:User-Agent", plans: {"curl*": 1/s}}
        """);

    assertThat(run("check").text().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains(":2: limit \"a\": \"*GPTBot*\"", "use when"),
            line -> assertThat(line).contains(":3: limit \"b\": \"curl*\""),
            line -> assertThat(line).startsWith("OK"));
  }

  @Test
  void explainNamesTheConditionThatARequestDoesNotMeet() throws IOException {
    write("limits: {old: {http: /**, rate: 0/s, when: {host: a.test, from: 192.0.2.0/24}}}");

    assertThat(run("explain", "GET", "/", "-H", "Host: b.test").text())
        .contains("passed over: it applies only when host is \"a.test\"", "It would pass.");
    assertThat(run("explain", "GET", "https://a.test:8443/x").text())
        .contains("only when address is in 192.0.2.0/24");
    assertThat(run("explain", "GET", "https://a.test/x", "--from", "192.0.2.7").text())
        .contains("when  host is", "0 of 0 left, cannot pass", "It would be refused.");
  }

  @Test
  void explainTakesTheBasicUserFromItsHeaderOrElseFromTheOption() throws IOException {
    write("limits: {login: {http: /**, rate: 5/15m, key: basic-user, count: 401}}");

    assertThat(run("explain", "GET", "/", "--user", "bob").text())
        .contains("basic-user = bob", "5 of 5 left");
    assertThat(
            run("explain", "GET", "/", "--user", "bob", "-H", "Authorization: Basic YW5uOng=")
                .text())
        .contains("basic-user = ann");
  }

  @Test
  void explainKnowsThatAPathMayStartWithAContextPath() throws IOException {
    write("limits: {whole: {http: /console/login, rate: 1/s}, within: {http: /login, rate: 1/s}}");

    assertThat(run("explain", "POST", "/console/login").text())
        .contains(
            "whole matches by", "within matches if /console is the application's context path");
    assertThat(run("explain", "POST", "/console/login", "--context-path", "/console").text())
        .contains("whole matches by", "within matches by")
        .doesNotContain("matches if");
  }

  @Test
  void explainDoesNotClaimToKnowWhatAProvidersPlanAllows() throws IOException {
    write("limits: {paid: {http: /**, rate: 0/s, plan: provider}}");

    assertThat(run("explain", "GET", "/").text())
        .contains("At the base rate, it would be refused.");
  }

  @Test
  void checkTriesRedisLeavesNoKeyAndWarnsOfEviction() {
    assertThat(run("check", "--connect").text()).startsWith("OK: 2 limits");
    assertThat(REDIS.call("DBSIZE").number()).isZero();

    REDIS.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
    assertThat(run("check", "--connect").text()).contains("maxmemory-policy is allkeys-lru");
  }

  @Test
  void checkNamesAMissingRight() throws IOException {
    REDIS.call("ACL", "SETUSER", "weir", "on", ">hunter2", "~*", "+@all", "-zadd");
    write(store(REDIS.url().replace("//", "//weir:hunter2@")) + LIMITS);

    Run check = run("check", "--connect");
    assertThat(check.exitCode()).isEqualTo(3);
    assertThat(check.text()).contains("ACL right").doesNotContain("hunter2");
  }

  @Test
  void explainShowsKeyPlanCostAndWhatIsLeftAndChargesNothing() {
    try (Weir weir = Weir.load(file)) {
      RateLimiter api = weir.limiter("api");
      api.tryAcquire("gold-key", 7);

      assertThat(run("explain", "POST", "/api/export", "-H", "X-Api-Key: gold-key").text())
          .contains(
              "header:X-Api-Key = gold-key",
              "plan  pro",
              "cost  4",
              "93 of 100 left",
              "It would pass.");
      assertThat(api.peek("gold-key").remaining()).isEqualTo(93);
    }
    assertThat(run("explain", "GET", "/shop/api/x", "--context-path", "/shop", "--json").text())
        .contains("\"limit\":\"api\"", "\"keyMissing\":true");
    assertThat(run("explain", "GET", "/other").text()).contains("No limit matches.");
  }

  @Test
  void statusShowsABanThatResetLifts() {
    try (Weir weir = Weir.builder().rules(file).refusalCache(false).build()) {
      RateLimiter login = weir.limiter("login");
      login.tryAcquire("alice");
      login.tryAcquire("alice");

      assertThat(run("status", "login", "Alice").text()).contains("0 of 1 left", "banned");
      assertThat(run("explain", "POST", "/login", "-d", "user=ALICE").text())
          .contains("It would be refused.");
      assertThat(run("reset", "login", " ALICE").text())
          .contains("1 of 1 left")
          .doesNotContain("banned");
      assertThat(login.tryAcquire("alice").allowed()).isTrue();
    }
  }

  @Test
  void aMistypedAddressIsNotReset() throws IOException {
    write(store(REDIS.url()) + "limits: {site: {http: /**, rate: 3/h}}");

    assertThat(run("reset", "site", "192.0.2.777").exitCode()).isOne();
    assertThat(run("reset", "site", "192.0.2.0/24").exitCode()).isOne();
    assertThat(run("reset", "site", "192.0.2.7").exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"alice", "2001:db8::7"})
  void aKeyThatCodeHasPassedIsFoundAndReset(String key) throws IOException {
    write(store(REDIS.url()) + "limits: {export: {rate: 3/h}}");
    try (Weir weir = Weir.load(file)) {
      weir.limiter("export").tryAcquire(key);

      assertThat(run("status", "export", key).text()).contains("2 of 3 left");
      assertThat(run("reset", "export", key).exitCode()).isZero();
      assertThat(weir.limiter("export").peek(key).remaining()).isEqualTo(3);
    }
  }

  @Test
  void eachKindOfFailureHasItsExitCode() throws IOException {
    assertThat(run("status", "logn", "alice"))
        .matches(run -> run.exitCode() == 1 && run.text().contains("did you mean \"login\""));
    assertThat(run("explain").exitCode()).isEqualTo(2);

    write(store("redis://127.0.0.1:" + Ports.free()) + LIMITS);
    assertThat(run("status", "api", "k").exitCode()).isEqualTo(3);
    assertThat(run("reset", "api", "k").exitCode()).isEqualTo(3);
  }

  private static String store(String url) {
    return "store: {redis: '" + url + "', timeout: 30s}\n";
  }

  private void write(String rules) throws IOException {
    file = Files.writeString(directory.resolve("weir.yaml"), rules);
  }

  private Run run(String command, String... more) {
    return new Shell(file).run(command, more);
  }
}
