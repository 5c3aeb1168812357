package dev.weir.testkit.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;

/** A request that stays in flight, because it holds back the last byte of its body. */
final class Upload implements AutoCloseable {
  private final Socket socket;

  Upload(URI uri, String apiKey) throws IOException {
    socket = new Socket(uri.getHost(), uri.getPort());
    socket.setSoTimeout(60_000);
    write(
        String.join(
            "\r\n",
            "POST " + uri.getRawPath() + " HTTP/1.1",
            "Host: " + uri.getAuthority(),
            "X-Api-Key: " + apiKey,
            "Content-Type: text/plain",
            "Content-Length: 2",
            "",
            "a"));
  }

  boolean isAnswered() {
    try {
      return socket.getInputStream().available() > 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends the last byte, and gives the status of the response. */
  int finish() throws IOException {
    write("b");
    return status();
  }

  int status() throws IOException {
    return status(socket);
  }

  static int status(Socket socket) throws IOException {
    String start = new String(socket.getInputStream().readNBytes(12), US_ASCII);
    return Integer.parseInt(start.substring("HTTP/1.1 ".length()));
  }

  void abandon() throws IOException {
    socket.close();
  }

  @Override
  public void close() throws IOException {
    abandon();
  }

  private void write(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(US_ASCII));
  }
}
