package dev.weir.internal.spring.reactive;

import static java.util.Objects.requireNonNull;

import dev.weir.adapter.Guard;
import dev.weir.adapter.Refusal;
import dev.weir.annotation.RateLimitExceededException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.Order;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.ExceptionHandlerMappingInfo;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;
import org.springframework.web.reactive.BindingContext;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.accept.HeaderContentTypeResolver;
import org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.InvocableHandlerMethod;
import org.springframework.web.reactive.result.method.annotation.CookieValueMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ModelMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.PathVariableMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.PrincipalMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.RequestAttributeMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.RequestHeaderMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.RequestParamMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ServerWebExchangeMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.WebSessionMethodArgumentResolver;
import org.springframework.web.server.NotAcceptableStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Answers a {@code RateLimitExceededException}: by the handler that names it, or else with a 429.
 */
final class ThrownRefusals {
  private static final Logger LOG = LoggerFactory.getLogger("dev.weir");
  private static final Class<RateLimitExceededException> TYPE = RateLimitExceededException.class;

  private final Map<Class<?>, ExceptionHandlerMethodResolver> handlers = new ConcurrentHashMap<>();
  private final List<HandlerMethodArgumentResolver> resolvers = new ArrayList<>();
  private final List<ControllerAdviceBean> advice;
  private final Guard guard;

  /** Keeps a refusal from the catch-all of any other advice, by passing it on untouched. */
  @ControllerAdvice
  @Order(Ordered.HIGHEST_PRECEDENCE)
  static final class PassOn {
    @ExceptionHandler
    @SuppressWarnings("DoNotCallSuggester") // Spring calls it
    void passOn(RateLimitExceededException refusal) {
      throw refusal;
    }
  }

  ThrownRefusals(Guard guard, ConfigurableApplicationContext context) {
    this.guard = guard;
    this.advice =
        ControllerAdviceBean.findAnnotatedBeans(context).stream()
            .filter(bean -> bean.getBeanType() != PassOn.class)
            .toList();
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    ReactiveAdapterRegistry adapters = ReactiveAdapterRegistry.getSharedInstance();
    Collections.addAll(
        resolvers,
        new RequestParamMethodArgumentResolver(beans, adapters, false),
        new PathVariableMethodArgumentResolver(beans, adapters),
        new RequestHeaderMethodArgumentResolver(beans, adapters),
        new CookieValueMethodArgumentResolver(beans, adapters),
        new RequestAttributeMethodArgumentResolver(beans, adapters),
        new ModelMethodArgumentResolver(adapters),
        new ServerWebExchangeMethodArgumentResolver(adapters),
        new PrincipalMethodArgumentResolver(adapters),
        new WebSessionMethodArgumentResolver(adapters));
  }

  /**
   * Answers a failure if it is a refusal, and gives nothing if the response has been written.
   *
   * @param controller the handler that has failed, or null for a functional route
   */
  Mono<HandlerResult> answer(
      ServerWebExchange exchange,
      Throwable failure,
      @Nullable HandlerMethod controller,
      Supplier<Mono<HandlerResult>> otherwise) {
    ServedExchange request = ServedExchange.of(exchange);
    Refusal refusal = request.refusalIn(failure, guard);
    if (refusal == null) {
      return otherwise.get();
    }
    request.observe(refusal);
    Mono<HandlerResult> own =
        Mono.defer(() -> request.refuse(refusal, exchange.getResponse())).then(Mono.empty());
    return Mono.defer(
            () -> {
              InvocableHandlerMethod named = findNamed(exchange, controller);
              return named == null
                  ? own
                  : named.invoke(exchange, new BindingContext(), provided(failure, controller));
            })
        .onErrorResume(
            error -> {
              if (guard.refusal(request.call(), error) == null) {
                LOG.warn(
                    "The handler of a refusal has failed, so Weir answers in its place", error);
              }
              return own;
            });
  }

  /** Whether a result is that of a catch-all which Spring asks before {@link PassOn}. */
  boolean isFromEarlierCatchAll(HandlerResult result) {
    if (!(result.getHandler() instanceof HandlerMethod handler)) {
      return false;
    }
    ExceptionHandlerMappingInfo mapping = mapping(handler.getBeanType(), MediaType.ALL);
    return mapping != null
        && mapping.getHandlerMethod().equals(handler.getMethod())
        && !mapping.getExceptionTypes().contains(TYPE)
        && advice.stream()
            .filter(bean -> bean.getBeanType() == handler.getBeanType())
            .allMatch(bean -> bean.getOrder() == Ordered.HIGHEST_PRECEDENCE);
  }

  /** It looks where Spring does, in the controller and then in each advice. */
  private @Nullable InvocableHandlerMethod findNamed(
      ServerWebExchange exchange, @Nullable HandlerMethod controller) {
    Class<?> type = controller == null ? null : controller.getBeanType();
    Map<Class<?>, Supplier<Object>> beans = new LinkedHashMap<>();
    if (controller != null) {
      beans.put(controller.getBeanType(), controller::getBean);
    }
    advice.stream()
        .filter(bean -> bean.isApplicableToBeanType(type))
        .forEach(bean -> beans.put(requireNonNull(bean.getBeanType()), bean::resolveBean));
    for (MediaType accepted : accepted(exchange)) {
      for (Map.Entry<Class<?>, Supplier<Object>> bean : beans.entrySet()) {
        ExceptionHandlerMappingInfo mapping = mapping(bean.getKey(), accepted);
        if (mapping != null && mapping.getExceptionTypes().contains(TYPE)) {
          return invocable(exchange, bean.getValue().get(), mapping);
        }
      }
    }
    return null;
  }

  private InvocableHandlerMethod invocable(
      ServerWebExchange exchange, Object bean, ExceptionHandlerMappingInfo mapping) {
    Set<MediaType> produced = mapping.getProducibleTypes();
    exchange
        .getAttributes()
        .compute(
            HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE,
            (name, old) -> produced.isEmpty() ? null : produced);
    exchange.getResponse().getHeaders().clearContentHeaders();
    InvocableHandlerMethod handler = new InvocableHandlerMethod(bean, mapping.getHandlerMethod());
    handler.setArgumentResolvers(resolvers);
    return handler;
  }

  private @Nullable ExceptionHandlerMappingInfo mapping(Class<?> type, MediaType accepted) {
    return handlers
        .computeIfAbsent(type, ExceptionHandlerMethodResolver::new)
        .resolveExceptionMappingByExceptionType(TYPE, accepted);
  }

  private static List<MediaType> accepted(ServerWebExchange exchange) {
    try {
      return new HeaderContentTypeResolver().resolveMediaTypes(exchange);
    } catch (NotAcceptableStatusException malformed) {
      return List.of(MediaType.ALL);
    }
  }

  /** What a handler may take as a parameter. A chain of causes may form a circle. */
  private static Object[] provided(Throwable failure, @Nullable HandlerMethod controller) {
    return Stream.concat(
            Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(32),
            Stream.ofNullable(controller))
        .toArray();
  }
}
