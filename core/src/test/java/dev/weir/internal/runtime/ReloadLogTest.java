package dev.weir.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.support.Logged;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReloadLogTest {
  @Test
  void limitsThatAreAddedRemovedOrChangedAreLoggedWithTheirRates() {
    assertThat(
            changes(
                """
                limits:
                  api: {rate: 100/min, algorithm: sliding-window}
                  export: {algorithm: concurrency, max: 4}
                  same: {rate: 1/s}
                """,
                """
                limits:
                  api: {rate: 200/min, algorithm: sliding-window, ban: 1h, shadow: true}
                  search: {rate: [10/s, 50/min], algorithm: sliding-window}
                  same: {rate: 1/s}
                """))
        .containsExactly(
            "WARN Weir removed limit \"export\", which was 4 in flight",
            "INFO Weir changed limit \"api\": from 100/min sliding-window to 200/min"
                + " sliding-window; edits under ban, shadow",
            "INFO Weir added limit \"search\": 10/s sliding-window and 50/min sliding-window");
  }

  @Test
  void layoutCommentsAndTheOrderAndSpellingOfKeysAreNoChange() {
    assertThat(
            changes(
                "limits: {api: {rate: 1/s, on-outage: deny}}",
                "# Ours.\nlimits:\n  api:\n    onOutage: deny\n    rate: '1/s'\n"))
        .isEmpty();
  }

  @Test
  void anHttpSectionThatAppearsOrGoesIsLoggedByItsKeys() {
    String without = "limits: {}";
    String with = "http: {trusted-proxies: [10.0.0.0/8], exempt: [GET /health]}\n" + without;
    String line = "INFO Weir changed the http section: edits under trusted-proxies, exempt";

    assertThat(changes(without, with)).containsExactly(line);
    assertThat(changes(with, without)).containsExactly(line);
  }

  @Test
  void anExemptKeyAndTheKeyOfAPlanAreNeverShown() {
    String rules =
        """
        limits:
          api:
            rate: 1/s
            key: header:X-Api-Key
            exempt: ["key:%1$s-exempt"]
            plan: {%1$s-customer: gold}
            plans: {gold: 5/s}
        """;

    assertThat(changes(rules.formatted("old-secret"), rules.formatted("new-secret")))
        .containsExactly("INFO Weir changed limit \"api\": edits under exempt, plan");
  }

  @Test
  void plansAreShownByTheirRatesSinceTheirNamesMayBeKeys() {
    String rules =
        "limits: {api: {algorithm: concurrency, max: 1, plan: 'header:X-Api-Key', plans: {%s}}}";

    assertThat(
            changes(
                rules.formatted("secret-a: 2, secret-b: 3, secret-c: 4"),
                rules.formatted("secret-a: 2, secret-b: 5, secret-d: unlimited")))
        .containsExactly(
            "INFO Weir changed limit \"api\": a plan from 3 in flight to 5 in flight; a plan of 4"
                + " in flight removed; a plan of no limit added; edits under plans");
  }

  @Test
  void aNameCannotStartALineOfItsOwn() {
    assertThat(changes("limits: {}", "limits: {\"a\\nb\": {algorithm: concurrency, max: 1}}"))
        .containsExactly("INFO Weir added limit \"a\\u000ab\": 1 in flight");
  }

  /** The lines after the first, which every reload has. */
  private static List<String> changes(String before, String after) {
    Configuration old = Configuration.parse(new FileText("weir.yaml", before), Map.of());
    Configuration next = Configuration.parse(new FileText("weir.yaml", after), Map.of());
    List<String> lines = Logged.during(() -> ReloadLog.write("weir.yaml", old, next));
    assertThat(lines.get(0))
        .isEqualTo("INFO Weir reloaded weir.yaml: " + next.rules() + ", digest " + next.digest());
    return lines.subList(1, lines.size());
  }
}
