package dev.weir.internal.runtime.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.internal.engine.UnappliedLimits;
import dev.weir.internal.runtime.MetricsAccess;
import dev.weir.testkit.Await;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page, as an operator uses it in Chromium. */
class AdminPageTest {
  private static final String TOKEN = "the-operators-token";
  private static final String RULES =
      """
      admin:
        listen: 127.0.0.1:%d
        token: %s
      limits:
        login: {http: POST /login, rate: 3/h, algorithm: sliding-window, key: principal}
        api: {http: /api/**, rate: 2/h, algorithm: sliding-window, key: "header:X-Api-Key"}
      """;

  private static Browser browser;
  private Weir weir;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void stopBrowser() {
    browser.close();
  }

  @BeforeEach
  void openPage(@TempDir Path directory) throws IOException {
    int port = Ports.free();
    weir =
        Weir.load(Files.writeString(directory.resolve("weir.yaml"), RULES.formatted(port, TOKEN)));
    browser.open("http://127.0.0.1:" + port + "/");
    browser.awaitText("#health", "In memory");
  }

  @AfterEach
  void closeWeir() {
    weir.close();
  }

  @Test
  void followsEachLimitAndRanksTheMostRefusedWithSecretsMasked() {
    send("login", "alice", 4);
    send("api", "secret-key-7f3a", 7);

    browser.awaitText(".limit", "5 refused");
    browser.awaitText("#top tr", "api\t5");
    assertThat(browser.texts(".limit h3")).containsExactly("login", "api");
    assertThat(browser.texts(".limit").get(0))
        .contains("POST /login", "by principal", "3 allowed", "1 refused");
    assertThat(browser.texts("#top tr")).containsExactly("…7f3a\tapi\t5", "alice\tlogin\t1");
  }

  @Test
  void keyThatIsMarkupStaysText() {
    String markup = "<b>bold</b><img src=x>&amp;";
    send("login", markup, 4);

    browser.awaitText("#top td", markup);
    assertThat(browser.texts("#top b, #top img")).isEmpty();
  }

  @Test
  void lookUpShowsWhatIsLeftOfTheChosenLimitAndChargesNothing() {
    send("api", "a&b=ü +", 1);

    browser.click("#limit option[value=api]");
    browser.type("#keys input", "a&b=ü +");
    browser.click("#status");

    browser.awaitText("#result", "1 of 2 left");
    assertThat(weir.limiter("api").tryAcquire("a&b=ü +").allowed()).isTrue();
  }

  @Test
  void resetWorksWithTheTokenAndNotWithout() {
    send("login", "alice", 3);
    browser.type("#keys input", "alice");

    browser.click("#reset");
    browser.awaitText("#result", "This needs the admin token.");
    browser.click("#status");
    browser.awaitText("#result", "0 of 3 left");

    browser.type("#token", TOKEN);
    browser.click("#reset");
    browser.awaitText("#result", "3 of 3 left");
    assertThat(weir.limiter("login").tryAcquire("alice").allowed()).isTrue();
  }

  @Test
  void limitThatCannotApplyIsListedAsTextUntilItApplies() {
    UnappliedLimits unapplied = MetricsAccess.of(weir).unapplied();
    assertThat(browser.texts("main").get(0)).doesNotContain("Not enforced");

    unapplied.report("Shop#<b>buy</b>()", "it is <img src=x> native");

    browser.awaitText("main", "Not enforced");
    assertThat(browser.texts("#reasons li"))
        .containsExactly("Shop#<b>buy</b>(): it is <img src=x> native");
    assertThat(browser.texts("#reasons b, #reasons img")).isEmpty();

    unapplied.clear("Shop#<b>buy</b>()");
    Await.until("the list goes", () -> !browser.texts("main").get(0).contains("Not enforced"));
  }

  private void send(String limit, String key, int times) {
    for (int i = 0; i < times; i++) {
      weir.limiter(limit).tryAcquire(key);
    }
  }
}
