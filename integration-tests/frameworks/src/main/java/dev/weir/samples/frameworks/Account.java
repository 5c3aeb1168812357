package dev.weir.samples.frameworks;

import dev.weir.annotation.RateLimit;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Pages behind Spring Security's login. */
@RestController
class Account {
  @GetMapping("/account/by-rule")
  String byRule() {
    return "done";
  }

  @GetMapping("/account/by-method")
  @RateLimit(
      name = "by-method",
      value = "2/h",
      key = "principal",
      algorithm = RateLimit.Algorithm.FIXED_WINDOW)
  String byMethod() {
    return "done";
  }
}
