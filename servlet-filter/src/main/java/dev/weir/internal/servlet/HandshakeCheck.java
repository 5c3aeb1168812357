package dev.weir.internal.servlet;

import java.util.function.BiConsumer;

/**
 * Finds out whether the container answers WebSocket handshakes before Weir's filter sees them. No
 * API tells the order of filters, but the stack of any request does.
 */
public final class HandshakeCheck {
  private static final String JETTYS_FILTER = ".websocket.servlet.WebSocketUpgradeFilter";

  private final BiConsumer<String, String> unapplied;
  private volatile boolean done;

  /** Takes what lists a limit that does not apply, given a subject and a reason. */
  public HandshakeCheck(BiConsumer<String, String> unapplied) {
    this.unapplied = unapplied;
  }

  /** To be called from the filter with each request. It looks at the first. */
  public void run() {
    if (done) {
      return;
    }
    done = true;
    if (StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(JETTYS_FILTER)))) {
      unapplied.accept(
          "http limits on WebSocket handshakes",
          "Jetty's WebSocketUpgradeFilter answers them before Weir's filter runs. Declare that filter in web.xml, after Weir's");
    }
  }
}
