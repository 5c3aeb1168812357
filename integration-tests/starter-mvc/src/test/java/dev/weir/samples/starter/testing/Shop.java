package dev.weir.samples.starter.testing;

import dev.weir.annotation.RateLimit;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A controller with a route for a rule, and one with an annotation. */
@RestController
class Shop {
  /** Its application.yml, which names a Redis and an admin port by placeholders. */
  static final String YAML =
      "spring.config.location=file:../src/test/resources/testing/application.yml";

  @GetMapping("/page")
  String page() {
    return "page";
  }

  @GetMapping("/export")
  @RateLimit("1/day")
  String export() {
    return "export";
  }
}
