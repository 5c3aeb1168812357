package dev.weir.samples.boot;

import dev.weir.annotation.RateLimit;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Keeps a user's mailbox from being flooded, however many addresses the requests come from. */
@RestController
final class PasswordController {
  @PostMapping("/users/{user}/password-reset")
  @RateLimit(name = "password-reset", value = "3/h", key = "arg:0")
  Receipt reset(@PathVariable String user) {
    return new Receipt(user);
  }

  record Receipt(String sentTo) {}
}
