package dev.weir.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutcomeMatcherTest {
  @ParameterizedTest
  @CsvSource({
    "401, 401, , true",
    "401, 403, , false",
    "4XX, 499, , true",
    "4xx, 500, , false",
    "redirect:/login?error, 302, /login?error, true",
    "redirect:/login?error, 303, login?error, true",
    "redirect:/login?error, 302, https://shop.example/app/login;jsessionid=1A?error, true",
    "redirect:/login?error*, 302, /login?error=true, true",
    "redirect:/login?error, 302, /login?logout, false",
    "redirect:/login?error, 302, /login-error, false",
    "redirect:/login?error, 302, , false",
    "redirect:/login?error, 201, /login?error, false",
    "exception, 500, , false"
  })
  void aResponseIsCountedByItsStatusOrTarget(
      String written, int status, String location, boolean counted) {
    assertThat(OutcomeMatcher.parse(written).includes(new Outcome(status, location, null)))
        .isEqualTo(counted);
  }

  @ParameterizedTest
  @CsvSource({
    "exception, true",
    "exception:RuntimeException, true",
    "exception:java.io.IOException, true",
    "exception:FileNotFoundException, true",
    "exception:NotFoundException, false"
  })
  void anExceptionIsCountedByItsClassItsSuperclassesAndItsCauses(String written, boolean counted) {
    Outcome outcome = new Outcome(0, null, new UncheckedIOException(new FileNotFoundException()));

    assertThat(OutcomeMatcher.parse(written).includes(outcome)).isEqualTo(counted);
  }
}
