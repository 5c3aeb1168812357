package dev.weir.samples.starter.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.annotation.RateLimit;
import java.util.Base64;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** What becomes of a request's first charges when a later limit of 3/h refuses it. */
class EarlierChargesIT {
  @AutoClose
  static final Site SITE =
      Site.start(
          Application.class,
          """
          features=Security|ServletWebSecurity|SecurityFilter|UserDetailsService
          spring.security.user.password=right
          weir.limits.all.http=/**
          weir.limits.all.rate=20/h
          weir.limits.all.key=global
          weir.limits.address.http=/**
          weir.limits.address.rate=20/h
          weir.limits.user.http=/by-rule
          weir.limits.user.rate=3/h
          weir.limits.user.key=principal
          """);

  static class Exports {
    @RateLimit(value = "3/h", key = "principal")
    public String run() {
      return "page";
    }
  }

  @Import({Site.Features.class, Exports.class})
  @RestController
  static class Application {
    private final Exports exports;

    Application(Exports exports) {
      this.exports = exports;
    }

    @GetMapping("/by-rule")
    String byRule() {
      return "page";
    }

    @GetMapping("/on-the-handler")
    @RateLimit(value = "3/h", key = "principal")
    String onTheHandler() {
      return "page";
    }

    @GetMapping("/within-the-handler")
    String withinTheHandler() {
      return exports.run();
    }
  }

  @ParameterizedTest
  @CsvSource({"/by-rule, 17", "/on-the-handler, 17", "/within-the-handler, 8"})
  void theyComeBackUnlessTheHandlerHasRunOrTheyAreToAnAddress(String path, long left) {
    Weir weir = SITE.context().getBean(Weir.class);
    weir.clear();
    String credentials =
        "Basic " + Base64.getEncoder().encodeToString("user:right".getBytes(UTF_8));

    assertThat(SITE.statuses(12, path, "Authorization", credentials))
        .filteredOn(status -> status == 429)
        .hasSize(9);

    assertThat(weir.limiter("all").peek("anyone").remaining()).isEqualTo(left);
    assertThat(weir.limiter("address").peek("127.0.0.1").remaining()).isEqualTo(8);
  }
}
