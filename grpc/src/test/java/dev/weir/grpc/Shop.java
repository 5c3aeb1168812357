package dev.weir.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.annotation.RateLimitExceededException;
import dev.weir.testkit.Await;
import io.grpc.Context;
import io.grpc.HandlerRegistry;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerCallHandler;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The service {@code shop.Shop}, which has a method of every name. Those that begin with "Stream"
 * stream in both directions, and the others are unary. Each message says what to do.
 */
final class Shop extends HandlerRegistry {
  static final Context.Key<String> USER = Context.key("user");

  private static final MethodDescriptor.Marshaller<String> TEXT =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(String text) {
          return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream bytes) {
          try {
            return new String(bytes.readAllBytes(), UTF_8);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  /** The method of each call that has reached the service. */
  final List<String> started = new CopyOnWriteArrayList<>();

  /** Each message that has waited for its client to leave. */
  final List<String> working = new CopyOnWriteArrayList<>();

  /** What such a message waits for after that. */
  volatile CompletableFuture<?> gate = CompletableFuture.completedFuture(null);

  static MethodDescriptor<String, String> method(String name) {
    return MethodDescriptor.newBuilder(TEXT, TEXT)
        .setType(name.startsWith("Stream") ? MethodType.BIDI_STREAMING : MethodType.UNARY)
        .setFullMethodName("shop.Shop/" + name)
        .build();
  }

  @Override
  public ServerMethodDefinition<?, ?> lookupMethod(String fullName, String authority) {
    String name = fullName.substring(fullName.indexOf('/') + 1);
    ServerCallHandler<String, String> handler =
        name.startsWith("Stream")
            ? ServerCalls.asyncBidiStreamingCall(out -> stream(name, out))
            : ServerCalls.asyncUnaryCall(this::unary);
    return ServerMethodDefinition.create(
        method(name),
        (call, headers) -> {
          started.add(name);
          return handler.startCall(call, headers);
        });
  }

  /** A message such as {@code late:break} is obeyed once the client has left. */
  private void unary(String message, StreamObserver<String> out) {
    if (message.startsWith("late:")) {
      working.add(message);
      Await.until("the client has left", Context.current()::isCancelled);
      gate.join();
    }
    if (obey(message.replace("late:", ""), out)) {
      out.onCompleted();
    }
  }

  /** It speaks first. A name such as {@code Stream.break} is obeyed before that. */
  private static StreamObserver<String> stream(String name, StreamObserver<String> out) {
    obey(name.contains(".") ? name.substring(name.indexOf('.') + 1) : "user", out);
    return new StreamObserver<>() {
      @Override
      public void onNext(String message) {
        obey(message, out);
      }

      @Override
      public void onError(Throwable cancelled) {}

      @Override
      public void onCompleted() {
        out.onCompleted();
      }
    };
  }

  /** Gives false if it has ended the call. */
  private static boolean obey(String message, StreamObserver<String> out) {
    RuntimeException refusal = new RateLimitExceededException("sms", Duration.ofMillis(1500));
    switch (message) {
      case "user" -> out.onNext("hello " + USER.get());
      case "thread" -> out.onNext(Thread.currentThread().getName());
      case "break" -> throw new IllegalStateException("no database");
      case "unauthenticated" -> throw Status.UNAUTHENTICATED.asRuntimeException();
      case "forbid" -> throw new SecurityException("wrong password");
      case "report-forbid" -> {
        out.onError(new SecurityException("wrong password"));
        return false;
      }
      case "flood" -> out.onNext("x".repeat(3_000_000));
      case "throw" -> throw refusal;
      case "outbound" -> throw new RateLimitExceededException("maps", Duration.ofSeconds(2));
      case "wrap" -> throw new IllegalStateException(refusal);
      default -> {
        out.onError(
            switch (message) {
              case "report" -> refusal;
              case "translate" -> Status.ABORTED.withCause(refusal).asException();
              default -> Status.Code.valueOf(message).toStatus().asException();
            });
        return false;
      }
    }
    return true;
  }
}
