package dev.weir.samples.saas;

import dev.weir.Plan;
import dev.weir.PlanProvider;
import dev.weir.ThresholdEvent;
import java.util.Optional;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;

/** Tells Weir what each organisation pays for, and hears when one has used most of it. */
@Configuration(proxyBeanMethods = false)
class Billing {
  private static final Logger LOG = LoggerFactory.getLogger(Billing.class);

  /** A real service would ask its database here. Weir keeps the answer for a minute. */
  @Bean
  PlanProvider plans() {
    return (limit, organisation) -> find(limit, organisation).orElse(null);
  }

  /** The agent sees no beans, so it finds the same plans here, as text. */
  @Bean
  ServletContextInitializer plansForTheAgent() {
    BiFunction<String, String, String> asText =
        (limit, organisation) -> find(limit, organisation).map(Plan::toString).orElse("");
    return context -> context.setAttribute("dev.weir.plan-provider", asText);
  }

  /** A real service would write to the customer. */
  @EventListener
  void nearlySpent(ThresholdEvent event) {
    LOG.info("{} has used {}% of its {}", event.key(), event.percent(), event.limit());
  }

  private static Optional<Plan> find(String limit, String organisation) {
    return Account.of(organisation).map(account -> plan(limit, account));
  }

  private static Plan plan(String limit, Account account) {
    boolean negotiated = account.organisation().equals("studio") && limit.equals("tokens");
    return (negotiated ? Plan.of("2000/month") : Plan.named(account.plan()))
        .renewingOn(account.billingDay());
  }
}
