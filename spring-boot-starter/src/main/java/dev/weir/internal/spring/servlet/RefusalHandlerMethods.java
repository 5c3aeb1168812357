package dev.weir.internal.spring.servlet;

import static java.util.Objects.requireNonNull;
import static org.springframework.core.annotation.AnnotatedElementUtils.findMergedAnnotation;

import dev.weir.annotation.RateLimitExceededException;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.context.request.ServletWebRequest;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver;
import org.springframework.web.servlet.mvc.method.annotation.ServletInvocableHandlerMethod;

/** Calls those {@code @ExceptionHandler} methods that name Weir's exception, and no others. */
final class RefusalHandlerMethods extends ExceptionHandlerExceptionResolver {
  private static final Method ANY_METHOD = ClassUtils.getMethod(Object.class, "toString");

  private final List<ControllerAdviceBean> advice;

  /** Takes over how the application's own resolver calls a handler, and writes its result. */
  RefusalHandlerMethods(ExceptionHandlerExceptionResolver original) {
    advice = List.copyOf(original.getExceptionHandlerAdviceCache().keySet());
    setArgumentResolvers(requireNonNull(original.getArgumentResolvers()).getResolvers());
    setReturnValueHandlers(requireNonNull(original.getReturnValueHandlers()).getHandlers());
    setContentNegotiationManager(original.getContentNegotiationManager());
  }

  @Override
  protected boolean shouldApplyTo(HttpServletRequest request, @Nullable Object handler) {
    return true;
  }

  /**
   * Spring stops at the first class that has any handler for the exception. So it is asked about
   * one class at a time, each in the place of the controller.
   */
  @Override
  protected @Nullable ServletInvocableHandlerMethod getExceptionHandlerMethod(
      @Nullable HandlerMethod controller, Exception refusal, ServletWebRequest request) {
    Class<?> type = controller == null ? null : controller.getBeanType();
    Stream<HandlerMethod> applicable =
        advice.stream()
            .filter(each -> each.isApplicableToBeanType(type))
            .map(each -> new HandlerMethod(each.resolveBean(), ANY_METHOD));
    return Stream.concat(Stream.ofNullable(controller), applicable)
        .map(each -> super.getExceptionHandlerMethod(each, refusal, request))
        .filter(Objects::nonNull)
        .filter(found -> namesRefusal(found.getMethod()))
        .findFirst()
        .orElse(null);
  }

  private static boolean namesRefusal(Method handler) {
    ExceptionHandler annotation =
        requireNonNull(findMergedAnnotation(handler, ExceptionHandler.class));
    return Stream.concat(Stream.of(annotation.value()), Stream.of(handler.getParameterTypes()))
        .anyMatch(RateLimitExceededException.class::equals);
  }
}
