package dev.weir.internal.spring.reactive;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.core.annotation.AnnotationAwareOrderComparator;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Calls a handler method through the adapter that would have called it without Weir. */
final class HandlerAdapters {
  private final Map<ApplicationContext, List<HandlerAdapter>> byContext = new ConcurrentHashMap<>();
  private final Map<HandlerAdapter, HandlerAdapter> blocking = new ConcurrentHashMap<>();
  private final ApplicationContext application;

  HandlerAdapters(ApplicationContext application) {
    this.application = application;
  }

  Mono<HandlerResult> handle(ServerWebExchange exchange, HandlerMethod handler) {
    return find(exchange, handler).handle(exchange, handler);
  }

  /** Calls it on a thread that may block, as Spring does for an application that asks for that. */
  Mono<HandlerResult> handleBlocking(ServerWebExchange exchange, HandlerMethod handler) {
    HandlerAdapter usual = find(exchange, handler);
    return Mono.defer(() -> blocking.computeIfAbsent(usual, this::copy).handle(exchange, handler))
        .subscribeOn(Schedulers.boundedElastic());
  }

  /** The Actuator's own server has a context, and adapters, of its own. */
  private HandlerAdapter find(ServerWebExchange exchange, HandlerMethod handler) {
    ApplicationContext context = requireNonNullElse(exchange.getApplicationContext(), application);
    for (HandlerAdapter adapter : byContext.computeIfAbsent(context, HandlerAdapters::others)) {
      if (adapter.supports(handler)) {
        return adapter;
      }
    }
    throw new IllegalStateException("No HandlerAdapter: " + handler);
  }

  private static List<HandlerAdapter> others(ApplicationContext context) {
    return BeanFactoryUtils.beansOfTypeIncludingAncestors(
            context, HandlerAdapter.class, true, false)
        .values()
        .stream()
        .filter(adapter -> !(adapter instanceof LimitingHandlerAdapter))
        .sorted(AnnotationAwareOrderComparator.INSTANCE)
        .toList();
  }

  private HandlerAdapter copy(HandlerAdapter adapter) {
    if (!(adapter instanceof RequestMappingHandlerAdapter usual)) {
      return adapter;
    }
    RequestMappingHandlerAdapter copy = new RequestMappingHandlerAdapter();
    BeanUtils.copyProperties(usual, copy);
    copy.setBlockingExecutor(Schedulers.boundedElastic()::schedule);
    copy.setBlockingMethodPredicate(any -> true);
    copy.setApplicationContext(application);
    try {
      copy.afterPropertiesSet();
    } catch (Exception e) {
      throw new IllegalStateException("cannot copy " + usual, e);
    }
    return copy;
  }
}
