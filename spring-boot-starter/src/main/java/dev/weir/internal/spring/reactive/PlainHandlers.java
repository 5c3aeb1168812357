package dev.weir.internal.spring.reactive;

import dev.weir.internal.spring.method.GuardedMethod;
import dev.weir.internal.spring.method.GuardedMethods;
import dev.weir.internal.spring.method.ProxyLimits;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.MethodClassKey;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Limits the handler methods that return a plain value, which cannot wait for a permit without
 * blocking, and cannot find their request in a Reactor context.
 */
final class PlainHandlers {
  private final Map<MethodClassKey, Optional<GuardedMethod>> known = new ConcurrentHashMap<>();
  private final GuardedMethods guards;
  private final ReactiveInvoker invoker;
  private final CurrentRequest current;
  private final HandlerAdapters adapters;

  PlainHandlers(
      GuardedMethods guards,
      ReactiveInvoker invoker,
      CurrentRequest current,
      HandlerAdapters adapters) {
    this.guards = guards;
    this.invoker = invoker;
    this.current = current;
    this.adapters = adapters;
  }

  /** Calls any handler method, and decides beforehand if it is a plain one with limits. */
  Mono<HandlerResult> handle(ServerWebExchange exchange, HandlerMethod handler) {
    GuardedMethod method = find(handler);
    if (method == null) {
      return adapters.handle(exchange, handler);
    }
    ServedExchange request = ServedExchange.of(exchange);
    if (method.guard().sources().stream().anyMatch(source -> source.startsWith("arg:"))
        || ProxyLimits.areBehindAdvice(handler.getBean(), handler.getMethod())) {
      // Arguments and attempts are known only within the call, so it has to be able to wait.
      return adapters.handleBlocking(
          exchange, intercepted(handler, call -> current.run(request, null, call::proceed)));
    }
    return ReactiveInvoker.prepare(method, request)
        .then(Mono.defer(() -> decide(exchange, handler, method)));
  }

  private Mono<HandlerResult> decide(
      ServerWebExchange exchange, HandlerMethod handler, GuardedMethod method) {
    ServedExchange request = ServedExchange.of(exchange);
    AwaitedPermit awaited = new AwaitedPermit(method.guard().acquireAsync(request.call(), null));
    AtomicBoolean claimed = new AtomicBoolean();
    Runnable neverCalled =
        () -> {
          if (!claimed.getAndSet(true)) {
            // A method that never ran has had no success, which might clear its key.
            awaited.complete(0, new CancellationException());
          }
        };
    return awaited
        .arrival(request)
        .map(permit -> GuardedMethod.admitted(permit, request))
        .flatMap(
            permit -> {
              MethodInterceptor paid =
                  call -> {
                    claimed.set(true);
                    return current.run(request, method, () -> method.run(call, permit));
                  };
              return adapters.handle(exchange, intercepted(handler, paid));
            })
        .doOnSuccess(result -> neverCalled.run())
        .doFinally(any -> neverCalled.run());
  }

  /** Only a method that its bean's proxy reaches: any other is reported, or left to the agent. */
  private @Nullable GuardedMethod find(HandlerMethod handler) {
    Method method = handler.getMethod();
    if (!AopUtils.isAopProxy(handler.getBean())) {
      return null;
    }
    Class<?> type = AopProxyUtils.ultimateTargetClass(handler.getBean());
    boolean proxied = (method.getModifiers() & (Modifier.FINAL | Modifier.PRIVATE)) == 0;
    return known
        .computeIfAbsent(
            new MethodClassKey(method, type),
            any ->
                Optional.ofNullable(guards.find(method, type))
                    .filter(found -> proxied && !invoker.isSubscribedTo(method)))
        .orElse(null);
  }

  /**
   * The handler on a proxy of this request's own. Spring calls it on whichever thread the last
   * argument arrives on, and nothing else would tell there whose call it is.
   */
  private static HandlerMethod intercepted(HandlerMethod handler, MethodInterceptor interceptor) {
    Object bean = handler.getBean();
    Method method = BridgeMethodResolver.findBridgedMethod(handler.getMethod());
    ProxyFactory factory = new ProxyFactory(bean);
    factory.setProxyTargetClass(AopUtils.isCglibProxy(bean));
    factory.addAdvice(
        (MethodInterceptor)
            call -> call.getMethod().equals(method) ? interceptor.invoke(call) : call.proceed());
    return new HandlerMethod(handler, factory.getProxy(bean.getClass().getClassLoader()), false) {};
  }
}
