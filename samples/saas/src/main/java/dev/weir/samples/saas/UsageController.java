package dev.weir.samples.saas;

import dev.weir.Usage;
import dev.weir.Weir;
import java.security.Principal;
import java.util.Collections;
import java.util.Comparator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Shows a customer their quota. Code can ask only the starter's limits, and not the agent's. */
@RestController
@ConditionalOnProperty("weir.config")
final class UsageController {
  private final Weir weir;

  UsageController(Weir weir) {
    this.weir = weir;
  }

  @GetMapping("/usage")
  String tokens(Principal user) {
    String organisation = Account.named(user.getName()).orElseThrow().organisation();
    Usage month =
        Collections.max(
            weir.limiter("tokens").usage(organisation), Comparator.comparing(Usage::period));
    return month.used() + " of " + month.limit() + " tokens until " + month.resetsAt() + "\n";
  }
}
