package dev.weir.samples.starter.servlet;

import static dev.weir.samples.starter.servlet.Site.allowance;
import static dev.weir.samples.starter.servlet.Site.header;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.annotation.RateLimitExceededException;
import dev.weir.servlet.RateLimitFilter;
import jakarta.servlet.Filter;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An application that declares its own Weir and filter, as it must without the starter. */
class OwnFilterIT {
  @Import(Site.Features.class)
  @RestController
  static class Application {
    @Bean
    static Weir weir() {
      Map<String, String> page = Map.of("http", "/page", "rate", "3/h");
      return Weir.builder().rules("own", Map.of("limits", Map.of("page", page))).build();
    }

    @Bean
    static RateLimitFilter rateLimitFilter(Weir weir) {
      return new RateLimitFilter(weir);
    }

    @GetMapping("/page")
    String page() {
      return "page";
    }

    @GetMapping("/export")
    String export() {
      throw new RateLimitExceededException("export", Duration.ofSeconds(7));
    }
  }

  @Test
  void besideTheStarterARequestIsChargedOnce() {
    try (Site site = Site.start(Application.class, "")) {
      assertThat(allowance(site.get("/page"))).isEqualTo("2 of 3");
      assertThat(site.statuses(3, "/page")).containsExactly(200, 200, 429);
      assertThat(site.context().getBean(RateLimitFilter.class))
          .isSameAs(site.context().getBean("rateLimitFilter", Filter.class));
    }
  }

  @Test
  void thePlainFilterAnswersTheExceptionWithA429() {
    try (Site site = Site.start(Application.class, "weir.enabled=false")) {
      HttpResponse<String> refused = site.get("/export");

      assertThat(refused.statusCode()).isEqualTo(429);
      assertThat(header(refused, "Retry-After")).isEqualTo("7");
      assertThat(refused.body()).contains("\"violated-policies\":[\"export\"]");
    }
  }
}
