package dev.weir.samples.scenario.jakarta;

import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpUpgradeHandler;
import jakarta.servlet.http.WebConnection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/**
 * Answers a WebSocket handshake with the servlet API alone, for a container that has no WebSockets.
 * It closes the connection at the first thing that the client does.
 */
public final class PlainUpgrade implements HttpUpgradeHandler {
  /** From RFC 6455. */
  private static final String GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

  static void handle(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    try {
      byte[] key = (request.getHeader("Sec-WebSocket-Key") + GUID).getBytes(US_ASCII);
      byte[] accept = MessageDigest.getInstance("SHA-1").digest(key);
      response.setHeader("Sec-WebSocket-Accept", Base64.getEncoder().encodeToString(accept));
    } catch (NoSuchAlgorithmException e) {
      throw new ServletException(e);
    }
    response.setHeader("Upgrade", "websocket");
    request.upgrade(PlainUpgrade.class);
  }

  @Override
  public void init(WebConnection connection) {
    try {
      connection.getInputStream().setReadListener(new Closer(connection));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void destroy() {
    // It holds nothing.
  }

  private record Closer(WebConnection connection) implements ReadListener {
    @Override
    public void onDataAvailable() throws IOException {
      if (connection.getInputStream().isReady()) {
        close();
      }
    }

    @Override
    public void onAllDataRead() {
      close();
    }

    @Override
    public void onError(Throwable error) {
      close();
    }

    private void close() {
      try {
        connection.close();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
