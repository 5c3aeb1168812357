package dev.weir.testkit.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** An HTTP request that can be sent any number of times. */
public final class Request {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  private final String method;
  private final HttpRequest.Builder builder;

  public Request(String method, URI uri) {
    this.method = method;
    builder = HttpRequest.newBuilder(uri).timeout(Duration.ofSeconds(60));
    builder.method(method, BodyPublishers.noBody());
  }

  public Request header(String name, String value) {
    builder.header(name, value);
    return this;
  }

  public Request apiKey(String key) {
    return header("X-Api-Key", key);
  }

  /** Signs in by Basic authentication, with the name for a password. */
  public Request user(String name) {
    byte[] credentials = (name + ":" + name).getBytes(StandardCharsets.UTF_8);
    return header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
  }

  public Request body(String text) {
    builder.method(method, BodyPublishers.ofString(text));
    return this;
  }

  /** Sends the bytes with their length, or in chunks. */
  public Request body(byte[] bytes, boolean chunked) {
    HttpRequest.BodyPublisher whole = BodyPublishers.ofByteArray(bytes);
    builder.method(method, chunked ? BodyPublishers.fromPublisher(whole) : whole);
    return this;
  }

  public Response send() {
    try {
      HttpResponse<String> response = CLIENT.send(builder.build(), BodyHandlers.ofString());
      return new Response(response.statusCode(), response.headers(), response.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }

  /** Sends it, and hangs up as soon as the response has begun. Gives its status. */
  public int leaveDuringResponse() throws IOException {
    HttpResponse<InputStream> response =
        CLIENT.sendAsync(builder.build(), BodyHandlers.ofInputStream()).join();
    response.body().close();
    return response.statusCode();
  }

  /** Sends it several times in turn, and gives the status of each response. */
  public List<Integer> statuses(int times) {
    return Stream.generate(this::send).limit(times).map(Response::status).toList();
  }
}
