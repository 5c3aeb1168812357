package dev.weir.internal.spring.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.annotation.RateLimitExceededException;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.annotation.AnnotationAwareOrderComparator;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.ClassUtils;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.handler.HandlerExceptionResolverComposite;
import org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver;

/** Finds what the application has written to answer a refusal, and leaves out its catch-alls. */
final class OwnHandlers {
  private static final String EXCEPTION =
      ClassUtils.convertClassNameToResourcePath(RateLimitExceededException.class.getName());

  private OwnHandlers() {}

  /** In the order in which Spring MVC would ask them. */
  static List<HandlerExceptionResolver> among(ListableBeanFactory beans) {
    return beans.getBeansOfType(HandlerExceptionResolver.class).values().stream()
        .sorted(AnnotationAwareOrderComparator.INSTANCE)
        .flatMap(OwnHandlers::within)
        .toList();
  }

  private static Stream<HandlerExceptionResolver> within(HandlerExceptionResolver resolver) {
    if (resolver instanceof HandlerExceptionResolverComposite composite) {
      return composite.getExceptionResolvers().stream().flatMap(OwnHandlers::within);
    }
    if (resolver instanceof ExceptionHandlerExceptionResolver methods) {
      return Stream.of(new RefusalHandlerMethods(methods));
    }
    return resolver instanceof RefusalResolver || !namesRefusal(resolver.getClass())
        ? Stream.empty()
        : Stream.of(resolver);
  }

  /** Whether the code of a class refers to the exception, which is the agent's test too. */
  private static boolean namesRefusal(@Nullable Class<?> type) {
    if (type == null) {
      return false;
    }
    // The code of a lambda is in the class around it.
    Class<?> source = type.isHidden() ? type.getNestHost() : type;
    return classFile(source).contains(EXCEPTION) || namesRefusal(type.getSuperclass());
  }

  private static String classFile(Class<?> type) {
    try {
      return new ClassPathResource(ClassUtils.getClassFileName(type), type)
          .getContentAsString(ISO_8859_1);
    } catch (IOException generated) {
      return "";
    }
  }
}
