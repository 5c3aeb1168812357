package dev.weir.internal.runtime.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Looking up and resetting keys on the page. */
class PageKeysTest extends PageFixture {
  @Test
  void aPartlySpentKeyHasItsReturnTimeAndIsChargedNothing() {
    Instance weir = start(limits(API.replace("5/h", "2/6d")));
    weir.send("/api", "a&b=c +d", 1);
    open(weir);

    submitKey("#status", "api", "a&b=c +d");

    browser.awaitText("#result", "1 of 2 left, all back in 6 d");
    assertThat(weir.send("/api", "a&b=c +d", 2)).isOne();
  }

  @Test
  void waitsAreWrittenAsPeopleDoAndNeverTooShort() {
    open(start(limits(API)));

    assertThat(browser.run("return [0.2, 59, 60, 61, 3599, 3601, 86399, 493257].map(wait)"))
        .isEqualTo(
            List.of(
                "1 s",
                "59 s",
                "1 min",
                "1 min 1 s",
                "59 min 59 s",
                "1 h 1 min",
                "1 d",
                "5 d 18 h"));
  }

  @Test
  void aKeyWithASpaceOrAsItIsMaskedIsSaidToHaveNothingStored() {
    Instance weir = start(limits(API));
    weir.send("/api", SECRET, 6);
    openWithToken(weir);

    Map.of(SECRET + " ", "ends with a space", "…7f3a", "its start hidden")
        .forEach(
            (key, hint) -> {
              for (String button : List.of("#status", "#reset")) {
                submitKey(button, "api", key);
                browser.awaitText("#result", hint);
                assertThat(browser.text("#result"))
                    .contains("Nothing is stored for that key.")
                    .doesNotContain("left");
                assertThat(browser.texts("#result .allowed, dialog[open]")).isEmpty();
              }
            });
    assertThat(weir.send("/api", SECRET, 1)).isZero();
  }

  @Test
  void aResetNamesItsKeyBeforeAndAfterAndIsRecorded() {
    Instance weir = start(limits(API));
    weir.send("/api", SECRET, 6);
    openWithToken(weir);

    browser.click("#refused [data-action=reset]");
    sign("Reset …7f3a under api", "a support call");

    browser.awaitText("#result", "Reset …7f3a under api.");
    browser.awaitText("#history", "reset …7f3a under api");
    assertThat(browser.text("#history")).contains("Ann", "a support call");
    assertThat(weir.send("/api", SECRET, 6)).isEqualTo(5);
  }

  @Test
  void aBanOfRequestsWithoutTheirCombinedKeyHasOneAnswerAndCanBeLifted() {
    Instance weir =
        start(limits("login: {http: /login, rate: 2/min, ban: 3d, key: ['header:Key', ip]}"));
    weir.send("/login", "", 6);
    openWithToken(weir);
    assertThat(browser.texts("#refused .client")).containsExactly("192.0.2.1 (no key)");

    submitKey("#status", "login", "", "192.0.2.1");
    browser.awaitText("#result", "Banned");
    assertThat(browser.texts("#result strong")).containsExactly("Banned, passes in 3 d");
    assertThat(browser.text("#result")).doesNotContain("left");

    browser.click("#reset");
    sign("Reset 192.0.2.1 (no key) under login", "");
    browser.awaitText("#result", "Reset 192.0.2.1 (no key) under login.");
    assertThat(weir.send("/login", "", 1)).isOne();
  }

  @Test
  void aBanThatEndsBeforeTheRateAllowsMoreGivesTheLongerWait() {
    Instance weir = start(limits(API.replace("5/h", "1/2d, ban: 10min")));
    weir.send("/api", SECRET, 2);
    open(weir);

    browser.click("#refused [data-action=lookUp]");

    browser.awaitText("#result", "Banned, passes in 2 d");
    assertThat(browser.texts("#result strong")).hasSize(1);
    browser.click("#reset");
    browser.awaitText("dialog[open] #title", "Reset …7f3a under api");
  }

  @Test
  void aQueuedKeyIsToldItsWaitAndNoBudget() {
    Instance weir =
        start(
            limits(
                "paced: {http: /p, rate: 1/30min, algorithm: leaky-bucket, burst: 1, max-wait: 1h}"));
    weir.send("/p", "", 1);
    open(weir);

    submitKey("#status", "paced", "192.0.2.1");

    browser.awaitText("#result", "Queued");
    assertThat(browser.texts("#result strong"))
        .singleElement()
        .asString()
        .matches("Queued, the next request waits (30 min|29 min \\d+ s)");
    assertThat(browser.text("#result")).doesNotContain("left");
  }

  @Test
  void anAddressInABlockedRangeIsSaidToBeBlockedWhateverItHasLeft() {
    Instance weir = start(limits("all: {http: /**, rate: 5/h}"));
    weir.send("/", "", 1);
    new Operator(weir.runtime)
        .block("192.0.2.0/24", new Authorship("Ann", ""), Instant.now().plusSeconds(7_200), false);
    open(weir);

    submitKey("#status", "all", "192.0.2.1");

    browser.awaitText("#result", "block 192.0.2.0/24");
    assertThat(browser.texts("#result strong")).containsExactly("Blocked, ends in 2 h");
  }
}
