package dev.weir.testkit.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A request that is sent as it is written, where {@link Request} would mend or refuse it. Each
 * character stands for one byte.
 *
 * @param target the path and the query
 * @param headers whole lines
 */
record RawRequest(String target, List<String> headers, String body) {
  /** A response. */
  record Answer(int status, String body) {}

  static RawRequest get(String target, String... headers) {
    return new RawRequest(target, List.of(headers), "");
  }

  static RawRequest post(String target, String type, String body) {
    return new RawRequest(target, List.of("Content-Type: " + type), body);
  }

  /** Under HTTP/1.0 the response is not chunked, and ends with its connection. */
  Answer send(String baseUrl) {
    URI base = URI.create(baseUrl);
    String request =
        (body.isEmpty() ? "GET " : "POST ")
            + (base.getRawPath() + target + " HTTP/1.0\r\nHost: " + base.getAuthority() + "\r\n")
            + headers.stream().map(line -> line + "\r\n").collect(Collectors.joining())
            + ("Content-Length: " + body.length() + "\r\n\r\n" + body);
    try (Socket socket = new Socket(base.getHost(), base.getPort())) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      int status = Upload.status(socket);
      if (status != 200) {
        // The server may reset the connection, if it has not read all of the request.
        return new Answer(status, "");
      }
      String rest = new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
      return new Answer(status, rest.split("\r\n\r\n", 2)[1]);
    } catch (IOException e) {
      throw new UncheckedIOException(toString(), e);
    }
  }
}
