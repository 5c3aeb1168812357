package dev.weir.samples.starter.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.testkit.Await;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Rules that look right work, or are listed, behind a context path, a servlet path and a login. */
class UnworkableRulesIT {
  @AutoClose
  static final Site SITE =
      Site.start(
          Application.class,
          """
          features=Security|ServletWebSecurity|SecurityFilter|UserDetailsService
          spring.security.user.password=right
          server.servlet.context-path=/console
          spring.mvc.servlet.path=/api
          weir.limits.whole.http=/console/api/whole
          weir.limits.whole.rate=1/h
          weir.limits.within.http=/api/within
          weir.limits.within.rate=1/h
          weir.limits.mapped.http=/mapped
          weir.limits.mapped.rate=1/h
          weir.limits.tenant.http=/tenant
          weir.limits.tenant.rate=2/h
          weir.limits.tenant.key=resolver:tenant
          weir.limits.tenant.count=4xx
          weir.limits.user.http=/user
          weir.limits.user.rate=2/h
          weir.limits.user.key=principal
          weir.limits.user.count=401
          """);

  @Import(Site.Features.class)
  @RestController
  static class Application {
    @Bean
    static Function<HttpServletRequest, String> tenant() {
      return request -> request.getHeader("X-Tenant");
    }

    @GetMapping({"/whole", "/within", "/mapped", "/tenant", "/user"})
    String page() {
      return "page";
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/whole", "/within", "/mapped"})
  void aRouteMayBeCopiedFromTheAddressBarOrFromTheController(String mapping) {
    assertThat(statuses(2, mapping, "right", "a")).containsExactly(200, 429);
  }

  @Test
  void aResolverThatNeedsNoUserCountsFailedLogins() {
    assertThat(statuses(3, "/tenant", "right", "a")).containsOnly(200);
    assertThat(statuses(3, "/tenant", "wrong", "a")).containsExactly(401, 401, 429);
    assertThat(statuses(1, "/tenant", "wrong", "b")).containsExactly(401);
    assertThat(unapplied().keySet()).noneMatch(subject -> subject.contains("tenant"));
  }

  @Test
  void aKeyThatOnlyAGoodLoginHasIsListedAtTheFirstFailedOne() {
    assertThat(statuses(3, "/user", "right", "a")).containsOnly(200);
    assertThat(unapplied()).isEmpty();

    statuses(1, "/user", "wrong", "a");

    Await.until("it is listed", () -> !unapplied().isEmpty());
    assertThat(unapplied().get("limit \"user\" on failed logins")).contains("[principal]");
  }

  private static List<Integer> statuses(int times, String mapping, String password, String tenant) {
    String credentials = Base64.getEncoder().encodeToString(("user:" + password).getBytes(UTF_8));
    return SITE.statuses(
        times,
        "/console/api" + mapping,
        "Authorization",
        "Basic " + credentials,
        "X-Tenant",
        tenant);
  }

  private static Map<String, String> unapplied() {
    return SITE.context().getBean(Weir.class).status().unappliedLimits();
  }
}
