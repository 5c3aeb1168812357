package dev.weir.testkit.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** The ways in which a request names its host, which {@link Request} leaves to its client. */
public final class NamedHost {
  private NamedHost() {}

  /** The status of a GET that is sent to the URI's server, with any text as its Host header. */
  static int statusWithHeader(URI uri, String host) throws IOException {
    try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
      socket.setSoTimeout(60_000);
      String head = "GET " + uri.getRawPath() + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(US_ASCII));
      return Upload.status(socket);
    }
  }

  /** The status of a GET over HTTP/2, which has the URI's host in :authority alone. */
  public static int statusOverHttp2(URI uri) throws IOException, InterruptedException {
    HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    HttpRequest request = HttpRequest.newBuilder(uri).timeout(Duration.ofSeconds(60)).build();
    // The first request upgrades the connection, and so is itself sent as HTTP/1.1.
    client.send(request, BodyHandlers.discarding());
    HttpResponse<Void> response = client.send(request, BodyHandlers.discarding());
    assertThat(response.version()).isEqualTo(HttpClient.Version.HTTP_2);
    return response.statusCode();
  }
}
