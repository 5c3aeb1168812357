package dev.weir.internal.runtime.admin;

import dev.weir.testkit.Await;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of the page share: one Chromium for all of them, and an operator's steps. */
@ExtendWith(PageFixture.OneBrowser.class)
abstract class PageFixture {
  static final String SECRET = "secret-key-7f3a";
  static final String API =
      "api: {http: /api, rate: 5/h, algorithm: sliding-window, key: 'header:Key'}";

  static Browser browser;

  @TempDir Path directory;
  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  /** JUnit closes what is in its root store once every test has run. */
  static final class OneBrowser implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      browser =
          context
              .getRoot()
              .getStore(ExtensionContext.Namespace.GLOBAL)
              .getOrComputeIfAbsent(Browser.class, type -> new Browser(), Browser.class);
    }
  }

  @BeforeEach
  void useADesktop() {
    browser.resize(1280, 1000);
    browser.prefer("light");
  }

  @AfterEach
  void closeAll() throws Exception {
    browser.open("about:blank");
    for (AutoCloseable each : started) {
      each.close();
    }
  }

  static String limits(String... limits) {
    return "limits:\n" + String.join("\n", limits).indent(2);
  }

  <T extends AutoCloseable> T closedAfterwards(T part) {
    started.push(part);
    return part;
  }

  Instance start(String rules) {
    return closedAfterwards(new Instance(directory, "127.0.0.1", rules));
  }

  void open(Instance instance) {
    browser.open(instance.url());
    browser.awaitText("#instances", "this instance");
  }

  void openWithToken(Instance instance) {
    open(instance);
    browser.type("#token", Instance.TOKEN);
    browser.awaitText("#access", "may change");
  }

  /** Fills the first fields of the look-up form, and presses one of its buttons. */
  void submitKey(String button, String limit, String... values) {
    browser.click("#limit option[value='" + limit + "']");
    for (int i = 0; i < values.length; i++) {
      browser.fill("#keys label:nth-child(" + (i + 1) + ") input", values[i]);
    }
    browser.click(button);
  }

  /** Waits for the dialog with that title, signs it as Ann, and submits it. */
  void sign(String title, String reason) {
    browser.awaitText("dialog[open] #title", title);
    if (!reason.isEmpty()) {
      browser.fill("#reason", reason);
    }
    browser.fill("#who", "Ann");
    browser.click("#submit");
  }

  /** Blocks the most refused client from its row, and undoes that, as another instance sees it. */
  void blockAndUndo(Instance seenBy) {
    browser.click("#refused [data-action=block]");
    sign("Block …7f3a, a key of api", "scraping");
    browser.awaitText("#active", "block …7f3a, a key of api");
    Await.until("the block holds", () -> seenBy.get("/other", "192.0.2.1", SECRET) == 403);

    browser.click("#active [data-action=undo]");
    sign("Undo: block …7f3a", "");
    browser.awaitText("#history", "undone by Ann");
    Await.until("the block ends", () -> seenBy.get("/other", "192.0.2.1", SECRET) == 200);
  }
}
