package dev.weir.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.testkit.Await;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** One call to the {@link Shop}, and all that its client has received. */
final class Exchange extends ClientCall.Listener<String> {
  private final ClientCall<String, String> call;
  private final List<String> messages = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Status> status = new CompletableFuture<>();
  private volatile Metadata headers;
  private volatile Metadata trailers;

  /** Starts the call, with metadata written as {@code name=value}. */
  Exchange(Channel channel, String method, String... entries) {
    this(channel, CallOptions.DEFAULT.withDeadlineAfter(60, SECONDS), method, entries);
  }

  Exchange(Channel channel, CallOptions options, String method, String... entries) {
    Metadata metadata = new Metadata();
    for (String entry : entries) {
      String[] parts = entry.split("=", 2);
      if (parts[0].endsWith("-bin")) {
        metadata.put(
            Metadata.Key.of(parts[0], Metadata.BINARY_BYTE_MARSHALLER),
            Base64.getDecoder().decode(parts[1]));
      } else {
        metadata.put(key(parts[0]), parts[1]);
      }
    }
    call = channel.newCall(Shop.method(method), options);
    call.start(this, metadata);
    call.request(100);
  }

  static Metadata.Key<String> key(String name) {
    return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }

  /** Sends these, says that no more will come, and waits for the end of the call. */
  Exchange finish(String... last) {
    send(last).status.join();
    return this;
  }

  /** Sends these, and says that no more will come. */
  Exchange send(String... last) {
    List.of(last).forEach(call::sendMessage);
    call.halfClose();
    return this;
  }

  Exchange awaitMessage() {
    Await.until("the server has spoken", () -> !messages.isEmpty());
    return this;
  }

  void cancel() {
    call.cancel("the client has gone", null);
  }

  boolean hasEnded() {
    return status.isDone();
  }

  Status status() {
    return status.join();
  }

  Status.Code code() {
    return status().getCode();
  }

  List<String> messages() {
    return messages;
  }

  /** Null if the response had only trailers. */
  Metadata headers() {
    return headers;
  }

  String header(String name) {
    return String.join(",", headers.getAll(key(name)));
  }

  String trailer(String name) {
    return trailers.get(key(name));
  }

  @Override
  public void onHeaders(Metadata received) {
    headers = received;
  }

  @Override
  public void onMessage(String message) {
    messages.add(message);
  }

  @Override
  public void onClose(Status end, Metadata received) {
    trailers = received;
    status.complete(end);
  }
}
