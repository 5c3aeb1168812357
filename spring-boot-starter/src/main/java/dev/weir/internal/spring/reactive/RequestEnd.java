package dev.weir.internal.spring.reactive;

import dev.weir.adapter.Coverage;
import java.time.Duration;
import java.util.Objects;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/**
 * Completes a request's permit when the request has ended, with the status that the client gets.
 */
record RequestEnd(Coverage coverage) {
  private static final int SWITCHING_PROTOCOLS = 101;

  /** A handler of errors that is cancelled sends nothing, and no filter is told so. */
  private static final Duration ERROR_HANDLER_TIMEOUT = Duration.ofSeconds(10);

  Mono<Void> watch(Mono<Void> request, ServerHttpResponse response, AwaitedPermit permit) {
    return request
        .doOnSuccess(nothing -> ended(response, permit, status(response)))
        .doOnCancel(() -> ended(response, permit, response.isCommitted() ? status(response) : 0))
        .doOnError(error -> failed(response, permit, error));
  }

  /** The filters end with a WebSocket's handshake, but its slots are held until it closes. */
  private void ended(ServerHttpResponse response, AwaitedPermit permit, int status) {
    NettyConnection connection = NettyConnection.of(response);
    if (connection != null && connection.isWebSocket()) {
      connection
          .closed()
          .onErrorComplete()
          .doFinally(any -> permit.complete(SWITCHING_PROTOCOLS, null))
          .subscribe();
      return;
    }
    if (status == SWITCHING_PROTOCOLS) {
      coverage.reportUnapplied(
          "concurrency limits on WebSockets",
          "only Reactor Netty tells it when one closes, so a slot is freed after the handshake");
    }
    permit.complete(status, null);
  }

  /** The status is chosen by a {@code WebExceptionHandler}, which runs after every filter. */
  private static void failed(ServerHttpResponse response, AwaitedPermit permit, Throwable error) {
    if (response.isCommitted()) {
      permit.complete(status(response), error);
      return;
    }
    Disposable timeout =
        Mono.delay(ERROR_HANDLER_TIMEOUT).subscribe(late -> permit.complete(0, error));
    response.beforeCommit(
        () -> {
          timeout.dispose();
          permit.complete(status(response), error);
          return Mono.empty();
        });
  }

  private static int status(ServerHttpResponse response) {
    return Objects.requireNonNullElse(response.getStatusCode(), HttpStatus.OK).value();
  }
}
