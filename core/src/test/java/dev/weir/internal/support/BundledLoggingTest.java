package dev.weir.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.event.Level;

class BundledLoggingTest {
  @Test
  void onlyWeirsOwnLinesFromInfoUpAreWritten() {
    List<String> lines = new ArrayList<>();
    var loggers =
        new BundledLogging() {
          @Override
          protected void write(Level level, String message, Throwable cause) {
            lines.add(level + " " + message + (cause == null ? "" : ": " + cause.getMessage()));
          }
        }.getLoggerFactory();
    Logger weir = loggers.getLogger(Log.NAME);

    weir.debug("hidden");
    weir.info("plain");
    weir.warn("limit {}", "api", new IllegalStateException("cause"));
    loggers.getLogger("org.redisson").error("hidden");

    assertThat(lines).containsExactly("INFO plain", "WARN limit api: cause");
  }
}
