package dev.weir.internal.spring.reactive;

import java.util.concurrent.CompletableFuture;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Tells the filters when the server is done with a request. The handlers of errors run after every
 * filter, so no filter sees by itself that the client has left while one of them was at work.
 */
final class ExchangeEnd implements HttpHandlerDecoratorFactory {
  @Override
  public HttpHandler apply(HttpHandler handler) {
    return (request, response) -> {
      CompletableFuture<Boolean> ended = new CompletableFuture<>();
      return Mono.defer(() -> handler.handle(request, response))
          .doFinally(any -> ended.complete(true))
          .contextWrite(context -> context.put(ExchangeEnd.class, ended));
    };
  }

  /** Runs an action at the end of the request whose context this is, or now if that is past. */
  @SuppressWarnings("FutureReturnValueIgnored") // nobody waits for the action
  static void then(ContextView context, Runnable action) {
    context
        .<CompletableFuture<?>>getOrEmpty(ExchangeEnd.class)
        .ifPresent(end -> end.thenRun(action));
  }
}
