package dev.weir.samples.frameworks;

import dev.weir.annotation.RateLimitExceededException;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/**
 * A controller for each arrangement of handlers. A catch-all answers 503, and a specific one 418.
 */
final class ExceptionHandlers {
  private ExceptionHandlers() {}

  @RestController
  @RequestMapping("/mvc/none")
  static class Unhandled extends Endpoints {}

  @RestController
  @RequestMapping("/mvc/catch-all")
  static class CatchAll extends Endpoints {
    @ExceptionHandler(Throwable.class)
    ResponseEntity<String> anything() {
      return ResponseEntity.status(503).build();
    }
  }

  @RestController
  @RequestMapping("/mvc/catch-all-advice")
  static class Advised extends Endpoints {}

  @RestControllerAdvice(assignableTypes = Advised.class)
  static class CatchAllAdvice {
    @ExceptionHandler
    ResponseEntity<String> anything(Exception exception) {
      return ResponseEntity.status(503).body(exception.getMessage());
    }
  }

  @RestController
  @RequestMapping("/mvc/specific")
  static class Specific extends CatchAll {
    @ExceptionHandler
    ResponseEntity<String> refused(RateLimitExceededException refusal) {
      return ResponseEntity.status(418).body(refusal.limitName());
    }
  }

  /** Spring would prefer the controller's own catch-all to the advice. */
  @RestController
  @RequestMapping("/mvc/specific-advice")
  static class SpecificallyAdvised extends CatchAll {}

  @RestControllerAdvice(assignableTypes = SpecificallyAdvised.class)
  static class SpecificAdvice {
    @ExceptionHandler(RateLimitExceededException.class)
    ResponseEntity<String> refused() {
      return ResponseEntity.status(418).body("work");
    }
  }
}
