package dev.weir.agent;

import static dev.weir.agent.Attempts.ALL;
import static dev.weir.agent.Attempts.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.annotation.RateLimit;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The rules in src/test/resources/weir.yaml, under which this JVM runs. */
class MethodRulesIT {
  static class SalesReports {
    public void exportPdf() {}

    public static void exportCsv() {}

    void exportInternally() {}

    public void list() {}
  }

  @Test
  void aWildcardPutsThePublicMethodsThatItMatchesOnOneBudget() {
    SalesReports reports = new SalesReports();
    reports.exportPdf();

    assertThat(admitted(SalesReports::exportCsv)).isOne();
    assertThat(admitted(reports::exportInternally)).isEqualTo(ALL);
    assertThat(admitted(reports::list)).isEqualTo(ALL);
  }

  static class Mail {
    private void send(String to, int... parts) {}

    void send(String to, long part) {}
  }

  @Test
  void parameterTypesChooseOneOverload() {
    assertThat(admitted(() -> new Mail().send("a", 1, 2))).isEqualTo(2);
    assertThat(admitted(() -> new Mail().send("a", 1L))).isEqualTo(ALL);
  }

  interface Payments<T> {
    void pay(T amount);
  }

  interface Cards extends Payments<Long> {}

  static class Visa implements Cards {
    @Override
    public void pay(Long amount) {}
  }

  static class Barter {
    public void pay(Long amount) {}
  }

  @Test
  void anInterfaceStandsForAllItsImplementationsAndNoOtherClass() {
    new Payments<String>() {
      @Override
      public void pay(String amount) {}
    }.pay("1");

    assertThat(admitted(() -> new Visa().pay(1L))).isOne();
    assertThat(admitted(() -> new Barter().pay(1L))).isEqualTo(ALL);
  }

  static class AnyPath implements PathMatcher {
    @Override
    public boolean matches(Path path) {
      return true;
    }
  }

  @Test
  void anInterfaceOfTheJdkReachesTheApplicationsImplementations() {
    assertThat(admitted(() -> new AnyPath().matches(Path.of("a")))).isEqualTo(2);
  }

  record Contact(String phone) {}

  static class Customer {
    public String getPhone() {
      return "555-1";
    }
  }

  static class Texts {
    static void send(double price, Object to) {}
  }

  @Test
  void aKeyIsReadFromAGetterARecordComponentOrAMap() {
    Texts.send(1, new Customer());
    Texts.send(2, Map.of("phone", "555-2"));

    assertThat(admitted(() -> Texts.send(3, new Contact("555-1")))).isOne();
    assertThat(admitted(() -> Texts.send(4, new Contact("555-2")))).isOne();
    assertThat(admitted(() -> Texts.send(5, new Contact("555-3")))).isEqualTo(2);
  }

  @Test
  void callsWhoseKeyIsMissingShareABudget() {
    Texts.send(1, null);

    assertThat(admitted(() -> Texts.send(1, "has no phone"))).isOne();
  }

  static class Jobs {
    static void run() {}
  }

  @Test
  void threadsWithoutARequestShareOneBudget() {
    CompletableFuture.runAsync(Jobs::run).join();

    assertThat(admitted(Jobs::run)).isOne();
  }

  static class Printer {
    void print() {
      print(1);
    }

    void print(int copies) {}
  }

  @Test
  void anOverloadThatCallsAnotherIsChargedOnce() {
    assertThat(admitted(new Printer()::print)).isEqualTo(2);
  }

  @RateLimit(name = "overridden", value = "1/d", key = "arg:0")
  void overridden(String user) {}

  @Test
  void theFileOverridesTheRateOfANamedAnnotationAndKeepsItsKey() {
    assertThat(admitted(() -> overridden("alice"))).isEqualTo(3);
    assertThat(admitted(() -> overridden("bob"))).isEqualTo(3);
  }

  @RateLimit(name = "defined", cost = 3)
  void costly() {}

  @Test
  void anAnnotationMayGiveOnlyANameAndACost() {
    assertThat(admitted(this::costly)).isEqualTo(2);
  }
}
