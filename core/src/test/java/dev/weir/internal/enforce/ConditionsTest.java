package dev.weir.internal.enforce;

import static dev.weir.internal.enforce.Site.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.internal.rules.request.PlainRequest;
import dev.weir.internal.support.Logged;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which requests a limit with {@code when} applies to. */
class ConditionsTest {
  @ParameterizedTest
  @CsvSource({
    "old.example.com, old.example.com, 429",
    "old.example.com, OLD.Example.com.:443, 429",
    "old.example.com, old.example.com:, 429",
    "old.example.com, ann:secret@old.example.com, 429",
    "Old.Example.com., old.example.com, 429",
    "old.example.com, old.example.com.evil.test, 200",
    "*.example.com, a.b.example.com:8080, 429",
    "*.example.com, example.com, 200",
    "192.0.2.7, 192.0.2.7:80, 429",
    "192.0.2.7, [::ffff:192.0.2.7]:80, 429",
    "2001:db8::1, [2001:DB8:0::1]:8443, 429",
    "[::1], [0:0:0:0:0:0:0:1], 429",
    "[::1], [::2]:1, 200"
  })
  void aHostMatchesInEverySpelling(String pattern, String host, int status) {
    for (String condition : List.of("host: '%s'", "header: {Host: '%s'}")) {
      assertThat(closed(condition.formatted(pattern)).statuses(at(host))).containsExactly(status);
    }
  }

  @Test
  void allConditionsMustHoldAndAListIsAnyOf() {
    Site site =
        closed(
            "host: [a.test, b.test], header: {User-Agent: ['*GPTBot*', curl], X-Beta: '*'},"
                + " from: [192.0.2.0/24, '2001:db8::/32']");

    assertThat(
            site.statuses(
                beta("a.test", "Mozilla gptbot/1.2"),
                beta("b.test", "CURL").from("2001:db8::9"),
                beta("c.test", "curl"),
                beta("a.test", "curl/8"),
                beta("a.test", "curl").from("198.51.100.1"),
                at("a.test").header("User-Agent", "curl")))
        .containsExactly(429, 429, 200, 200, 200, 200);
  }

  @Test
  void aHarmlessLineBesideAMatchingOneIsNoWayAround() {
    assertThat(
            closed("header: {X-App: legacy}")
                .statuses(
                    get("/").header("X-App", "new").header("X-App", "legacy"),
                    get("/").header("X-App", "legacy").header("X-App", "new")))
        .containsOnly(429);
    assertThat(closed("host: a.test").statuses(at("b.test").header("Host", "a.test")))
        .containsOnly(429);
  }

  @Test
  void fromIsTheClientBehindTrustedProxiesOnly() {
    Site site =
        new Site(
            """
            http: {trusted-proxies: 10.0.0.0/8}
            limits: {a: {http: /**, rate: 0/s, when: {from: 198.51.100.0/24}}}
            """);

    assertThat(
            site.statuses(
                get("/").from("10.0.0.1").header("X-Forwarded-For", "192.0.2.9, 198.51.100.7"),
                get("/").from("198.51.100.7").header("X-Forwarded-For", "192.0.2.9"),
                get("/").from("192.0.2.9").header("X-Forwarded-For", "198.51.100.7")))
        .containsExactly(429, 429, 200);
  }

  @Test
  void fromWarnsIfItCannotSeeTheClient() {
    Site site = closed("from: 198.51.100.0/24");
    PlainRequest proxied = get("/").header("X-Forwarded-For", "198.51.100.7");

    assertThat(Logged.during(() -> site.statuses(proxied, get("/").from(""), get("/").from(""))))
        .satisfiesExactly(
            line -> assertThat(line).contains("WARN", "trusted-proxies"),
            line -> assertThat(line).contains("WARN", "\"a\" has when.from"));
  }

  @Test
  void aRequestThatMeetsNoConditionIsNeitherChargedNorAskedForItsKey() {
    Site site =
        new Site(
            "limits: {a: {http: /**, rate: 1/h, key: 'query:k', on-missing-key: reject,"
                + " when: {host: a.test}}}");

    assertThat(site.send(get("/")).headers()).isEmpty();
    assertThat(site.statuses(get("/?k=1"), get("/?k=1").header("Host", "a.test"), at("a.test")))
        .containsExactly(200, 200, 400);
  }

  @Test
  void stackedLimitsThatDifferOnlyInTheirConditionsAreBothCharged() {
    String rules = "limits: {a: {http: /**, rate: 1/h, when: {host: '%s'}}}";
    Site outer = new Site(rules.formatted("*"));
    Site twin = new Site(rules.formatted("*"));
    Site other = new Site(rules.formatted("a.test"));
    PlainRequest request = at("a.test");

    List.of(outer, twin, other).forEach(site -> site.send(request));

    assertThat(twin.statuses(at("a.test"))).containsExactly(200);
    assertThat(other.statuses(at("a.test"))).containsExactly(429);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rate: 1/h, key: 'header:Host'",
        "rate: 9/h, key: 'header:host', plan: {old.example.com: old}, plans: {old: 1/h}",
        "rate: 9/h, key: 'header:Host', plan: {old.example.com: old, 'old.example.com:443': old}, plans: {old: 1/h}",
        "rate: 9/h, plan: 'header:Host', plans: {old.example.com: 1/h}",
        "rate: 9/h, plan: 'header:Host', plans: {'old.example.com:8443': 1/h}"
      })
  void anotherSpellingOfAHostHasTheSameKeyAndPlan(String limit) {
    Site site = new Site("limits: {a: {http: /**, " + limit + "}}");

    assertThat(
            site.statuses(
                at("old.example.com"),
                at("old.example.com:443"),
                at("OLD.example.com."),
                at("new.example.com")))
        .containsExactly(200, 429, 429, 200);
  }

  @Test
  void theJavaApiWarnsOnceThatItAppliesTheLimitWithoutItsConditions() {
    try (Weir weir = start(Map.of("rate", "1/h", "when", Map.of("host", "a.test")))) {
      List<String> log =
          Logged.during(
              () -> {
                assertThat(weir.limiter("a").tryAcquire("k").allowed()).isTrue();
                assertThat(weir.limiter("a").tryAcquire("k").allowed()).isFalse();
              });

      assertThat(log).singleElement().asString().contains("WARN", "host is \"a.test\"", "Java API");
    }
  }

  @Test
  void aStarInAPlanOrAnExemptKeyGetsAWarningAtLoad() {
    Map<String, ?> limit =
        Map.of(
            "rate", "9/h",
            "key", "header:User-Agent",
            "exempt", "key:monitor*",
            "plan", Map.of("*GPTBot*", "bot", "curl", "bot"),
            "plans", Map.of("bot", "1/h"));

    assertThat(Logged.during(() -> start(limit).close()))
        .filteredOn(line -> line.startsWith("WARN"))
        .satisfiesExactly(
            line -> assertThat(line).contains("weir.limits.a", "\"*GPTBot*\"", "use when"),
            line -> assertThat(line).contains("\"monitor*\""));
  }

  private static Weir start(Map<String, ?> limit) {
    return Weir.builder().inMemory().rules("weir", Map.of("limits", Map.of("a", limit))).build();
  }

  private static Site closed(String when) {
    return new Site("limits: {a: {http: /**, rate: 0/s, when: {" + when + "}}}");
  }

  private static PlainRequest at(String host) {
    return get("/").header("Host", host);
  }

  private static PlainRequest beta(String host, String agent) {
    return at(host).header("User-Agent", agent).header("X-Beta", "1");
  }
}
