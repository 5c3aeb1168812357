package dev.weir.samples.starter.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Import;

/** Attempts that are made away from the request's thread. */
class RetriesIT {
  static Site site;

  @Import({Site.Features.class, Retrying.class})
  static class Application {}

  @BeforeAll
  static void start() {
    site = Site.start(Application.class, "");
  }

  @AfterAll
  static void stop() {
    site.close();
  }

  @ParameterizedTest
  @CsvSource({"mono, 429", "async, 503"})
  void eachAttemptIsChargedToTheRequestsKey(String page, int status) {
    for (String client : List.of("ann-" + page, "bob-" + page)) {
      assertThat(Retrying.outcome(site, page, client)).isEqualTo(status + " after 2 attempts");
    }
  }
}
