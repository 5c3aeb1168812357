package dev.weir.internal.spring.reactive;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Mono;

/**
 * What only Reactor Netty knows of a request's connection. The application may lack its classes.
 */
final class NettyConnection {
  private final Object response;

  private NettyConnection(Object response) {
    this.response = response;
  }

  /** Gives null on any other server. */
  static @Nullable NettyConnection of(ServerHttpResponse response) {
    if (response instanceof ServerHttpResponseDecorator decorator) {
      return of(decorator.getDelegate());
    }
    return response instanceof AbstractServerHttpResponse own
            && own.getClass().getSimpleName().equals("ReactorServerHttpResponse")
        ? new NettyConnection(own.getNativeResponse())
        : null;
  }

  Executor eventLoop() {
    Object channel = ask(response, "reactor.netty.DisposableChannel", "channel");
    return (Executor) ask(channel, "io.netty.channel.Channel", "eventLoop");
  }

  /** Whether it has become a WebSocket, whatever the request asked for. */
  boolean isWebSocket() {
    return (Boolean) ask(response, "reactor.netty.http.HttpInfos", "isWebsocket");
  }

  /** Ends when it has closed. */
  Mono<?> closed() {
    return (Mono<?>) ask(response, "reactor.netty.DisposableChannel", "onDispose");
  }

  private static Object ask(Object target, String type, String method) {
    Class<?> declaring = ClassUtils.resolveClassName(type, target.getClass().getClassLoader());
    return requireNonNull(
        ReflectionUtils.invokeMethod(
            requireNonNull(ReflectionUtils.findMethod(declaring, method)), target));
  }
}
