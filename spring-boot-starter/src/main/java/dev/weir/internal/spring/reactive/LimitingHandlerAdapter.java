package dev.weir.internal.spring.reactive;

import org.springframework.core.Ordered;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.DispatchExceptionHandler;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Stands before the application's adapter for controllers, and before its exception handlers, which
 * also get the errors of functional routes.
 */
final class LimitingHandlerAdapter implements HandlerAdapter, DispatchExceptionHandler, Ordered {
  private final PlainHandlers handlers;
  private final ThrownRefusals refusals;

  LimitingHandlerAdapter(PlainHandlers handlers, ThrownRefusals refusals) {
    this.handlers = handlers;
    this.refusals = refusals;
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public boolean supports(Object handler) {
    return handler instanceof HandlerMethod;
  }

  @Override
  public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
    HandlerMethod method = (HandlerMethod) handler;
    ServedExchange request = ServedExchange.of(exchange);
    request.call().follow(exchange);
    return handlers
        .handle(exchange, method)
        .flatMap(result -> review(exchange, method, result))
        .onErrorResume(error -> refusals.answer(exchange, error, method, () -> Mono.error(error)));
  }

  @Override
  public Mono<HandlerResult> handleError(ServerWebExchange exchange, Throwable error) {
    return refusals.answer(exchange, error, null, () -> Mono.error(error));
  }

  /** Takes back what a catch-all has made of a refusal, and goes first for errors still to come. */
  private Mono<HandlerResult> review(
      ServerWebExchange exchange, HandlerMethod method, HandlerResult result) {
    Throwable thrown = ServedExchange.of(exchange).thrownRefusal();
    if (thrown != null && refusals.isFromEarlierCatchAll(result)) {
      return Mono.error(thrown);
    }
    DispatchExceptionHandler usual = result.getExceptionHandler();
    if (usual != null) {
      result.setExceptionHandler(
          (any, error) ->
              refusals.answer(exchange, error, method, () -> usual.handleError(exchange, error)));
    }
    return Mono.just(result);
  }
}
