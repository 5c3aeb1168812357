package dev.weir.samples.starter.servlet;

import static dev.weir.annotation.RateLimit.Algorithm.CONCURRENCY;

import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** An application without Spring Security, which has every kind of exception handler. */
@Import({
  Site.Features.class,
  Shop.Stock.class,
  Shop.Pages.class,
  Shop.LocalCatchAll.class,
  Shop.LocallyHandled.class,
  Shop.Advised.class,
  Shop.CatchAllAdvice.class,
  Shop.RefusalAdvice.class,
  Shop.CatchAllResolver.class,
  Shop.StockEndpoint.class,
  Shop.Ended.class
})
class Shop {
  @Bean
  HandlerExceptionResolver refusalResolver() {
    return (request, response, handler, failure) ->
        failure instanceof RateLimitExceededException && request.getHeader("X-Resolve") != null
            ? answer(response, 402)
            : null;
  }

  private static ModelAndView answer(HttpServletResponse response, int status) {
    response.setStatus(status);
    return new ModelAndView();
  }

  static class Stock {
    @RateLimit(value = "1/h", key = "header:X-Client", name = "stock")
    String count() {
      return "7";
    }

    @RateLimit(value = "1/h", key = "arg:0", name = "shelf")
    String shelf(String name) {
      return name;
    }
  }

  @RestController
  static class Pages {
    private final Queue<SseEmitter> streams = new ConcurrentLinkedQueue<>();
    private final Stock stock;
    private final ObservationRegistry observations;

    Pages(Stock stock, ObservationRegistry observations) {
      this.stock = stock;
      this.observations = observations;
    }

    @GetMapping("/route")
    String route() {
      return "7";
    }

    @GetMapping("/alias")
    ModelAndView alias() {
      return new ModelAndView("forward:/route");
    }

    @GetMapping("/direct")
    String direct() {
      return stock.count();
    }

    @GetMapping("/wrapped")
    String wrapped() {
      return wrapping(stock);
    }

    @GetMapping("/callable")
    Callable<String> callable() {
      return stock::count;
    }

    @GetMapping("/begun")
    void begun(HttpServletResponse response) throws IOException {
      response.setHeader("Content-Disposition", "attachment");
      response.addHeader("X-Trace", "a");
      response.addHeader("X-Trace", "b");
      response.getWriter().write("count: ");
      response.getWriter().write(stock.count());
    }

    @GetMapping("/future")
    CompletableFuture<String> future() {
      return CompletableFuture.supplyAsync(() -> stock.shelf("future"));
    }

    @GetMapping("/observed")
    String observed() {
      return Observation.createNotStarted("counting", observations).observe(stock::count);
    }

    @GetMapping("/broken")
    String broken() {
      throw new IllegalStateException();
    }

    @GetMapping("/unnamed")
    @RateLimit("2/h")
    String unnamed() {
      return "7";
    }

    @GetMapping("/outbound")
    @RateLimit(value = "1/h", outbound = true)
    String outbound() {
      return "7";
    }

    @GetMapping("/items/{id}")
    @RateLimit(value = "1/h", key = "path:id")
    String item(@PathVariable("id") String id) {
      return id;
    }

    @GetMapping("/events")
    @RateLimit(algorithm = CONCURRENCY, max = 1)
    SseEmitter events() throws IOException {
      SseEmitter stream = new SseEmitter();
      stream.send("open");
      streams.add(stream);
      return stream;
    }

    SseEmitter oldestStream() {
      return streams.remove();
    }
  }

  @RestController
  record LocalCatchAll(Stock stock) {
    @GetMapping("/local-catch-all")
    String count() {
      return stock.count();
    }

    @ExceptionHandler
    ResponseEntity<String> any(Throwable failure) {
      return ResponseEntity.status(500).body("controller");
    }
  }

  @RestController
  record LocallyHandled(Stock stock) {
    @GetMapping("/locally-handled")
    String count() {
      return wrapping(stock);
    }

    @ExceptionHandler
    ResponseEntity<String> any(RuntimeException failure) {
      return ResponseEntity.status(500).body("controller");
    }

    @ExceptionHandler
    ResponseEntity<String> refused(RateLimitExceededException refusal) {
      return ResponseEntity.status(418).body(refusal.limitName());
    }
  }

  @RestController
  record Advised(Stock stock) {
    @GetMapping("/advised")
    String count() {
      return stock.count();
    }

    @ExceptionHandler
    ResponseEntity<String> any(Exception failure) {
      return ResponseEntity.status(500).body("controller");
    }
  }

  @RestControllerAdvice
  @Order(1)
  static class CatchAllAdvice {
    @ExceptionHandler(Exception.class)
    ResponseEntity<String> any() {
      return ResponseEntity.status(500).body("advice");
    }
  }

  @RestControllerAdvice(assignableTypes = Advised.class)
  @Order(2)
  static class RefusalAdvice {
    @ExceptionHandler(RateLimitExceededException.class)
    ResponseEntity<String> refused() {
      return ResponseEntity.status(418).body("advice");
    }
  }

  @Order(Ordered.HIGHEST_PRECEDENCE)
  static class CatchAllResolver implements HandlerExceptionResolver {
    @Override
    public ModelAndView resolveException(
        HttpServletRequest request,
        HttpServletResponse response,
        Object handler,
        Exception failure) {
      return request.getHeader("X-Catch-All") == null ? null : answer(response, 502);
    }
  }

  @Endpoint(id = "stock")
  record StockEndpoint(Stock stock) {
    @ReadOperation
    public String read() {
      return stock.shelf("endpoint");
    }
  }

  /** Keeps the observations that have ended. */
  static class Ended implements ObservationHandler<Observation.Context> {
    final Queue<Observation.Context> contexts = new ConcurrentLinkedQueue<>();

    @Override
    public boolean supportsContext(Observation.Context context) {
      return true;
    }

    @Override
    public void onStop(Observation.Context context) {
      contexts.add(context);
    }
  }

  private static String wrapping(Stock stock) {
    try {
      return stock.count();
    } catch (RuntimeException e) {
      throw new IllegalStateException(new IOException(e));
    }
  }
}
