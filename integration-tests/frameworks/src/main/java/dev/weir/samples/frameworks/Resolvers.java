package dev.weir.samples.frameworks;

import dev.weir.annotation.RateLimitExceededException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** Exception resolvers, each for the paths under its own name. */
@Configuration(proxyBeanMethods = false)
class Resolvers {
  @RestController
  @RequestMapping({
    "/mvc/resolver",
    "/mvc/lambda",
    "/mvc/method-reference",
    "/mvc/foreign-reference",
    "/mvc/static-reference",
    "/mvc/specific-reference",
    "/mvc/specific-resolver",
    "/mvc/specific-lambda"
  })
  static class Resolved extends Endpoints {}

  @Bean
  HandlerExceptionResolver catchAllResolver() {
    return new CatchAll();
  }

  @Bean
  HandlerExceptionResolver lambdaResolver() {
    return (request, response, handler, exception) -> answer("lambda", request, response);
  }

  @Bean
  HandlerExceptionResolver referenceResolver() {
    return this::resolve;
  }

  @Bean
  HandlerExceptionResolver foreignReferenceResolver() {
    Errors errors = new Errors();
    return errors::resolve;
  }

  @Bean
  HandlerExceptionResolver staticReferenceResolver() {
    return Errors::resolveAnything;
  }

  @Bean
  HandlerExceptionResolver specificReferenceResolver() {
    SpecificErrors errors = new SpecificErrors();
    return errors::resolve;
  }

  @Bean
  HandlerExceptionResolver specificResolver() {
    return new Specific();
  }

  @Nullable ModelAndView resolve(
      HttpServletRequest request,
      HttpServletResponse response,
      @Nullable Object handler,
      Exception exception) {
    return answer("method-reference", request, response);
  }

  private static @Nullable ModelAndView answer(
      String name, HttpServletRequest request, HttpServletResponse response) {
    if (!request.getRequestURI().startsWith("/mvc/" + name + "/")) {
      return null;
    }
    response.setStatus(503);
    return new ModelAndView();
  }

  private static final class Errors {
    @Nullable ModelAndView resolve(
        HttpServletRequest request,
        HttpServletResponse response,
        @Nullable Object handler,
        Exception exception) {
      return answer("foreign-reference", request, response);
    }

    static @Nullable ModelAndView resolveAnything(
        HttpServletRequest request,
        HttpServletResponse response,
        @Nullable Object handler,
        Throwable thrown) {
      return answer("static-reference", request, response);
    }

    /** It has a resolver's shape, but a resolver that calls it must get its answer. */
    @SuppressWarnings("UnusedVariable") // the shape is what is tested
    static @Nullable ModelAndView help(
        HttpServletRequest request,
        HttpServletResponse response,
        @Nullable Object handler,
        Exception exception) {
      return answer("specific-reference", request, response);
    }
  }

  private static final class SpecificErrors {
    @Nullable ModelAndView resolve(
        HttpServletRequest request,
        HttpServletResponse response,
        @Nullable Object handler,
        Exception exception) {
      ModelAndView answer = Errors.help(request, response, handler, exception);
      if (answer != null && exception instanceof RateLimitExceededException) {
        response.setStatus(418);
      }
      return answer;
    }
  }

  private static final class CatchAll implements HandlerExceptionResolver {
    @Override
    public @Nullable ModelAndView resolveException(
        HttpServletRequest request,
        HttpServletResponse response,
        @Nullable Object handler,
        Exception exception) {
      return answer("resolver", request, response);
    }
  }

  private static final class Specific implements HandlerExceptionResolver {
    @Override
    public @Nullable ModelAndView resolveException(
        HttpServletRequest request,
        HttpServletResponse response,
        @Nullable Object handler,
        Exception exception) {
      ModelAndView answer = answer("specific-resolver", request, response);
      if (answer != null && exception instanceof RateLimitExceededException) {
        response.setStatus(418);
      }
      return answer;
    }
  }

  /** Apart from the catch-alls, since the agent judges a lambda by the class that it stands in. */
  @Configuration(proxyBeanMethods = false)
  static class SpecificLambda {
    @Bean
    HandlerExceptionResolver specificLambdaResolver() {
      return (request, response, handler, exception) -> {
        ModelAndView answer = answer("specific-lambda", request, response);
        if (answer != null && exception instanceof RateLimitExceededException) {
          response.setStatus(418);
        }
        return answer;
      };
    }
  }
}
