package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.programs.WithoutServlets;
import dev.weir.testkit.Child;
import org.junit.jupiter.api.Test;

/** What becomes of a call whose annotation has a mistake. */
class StrictIT {
  @Test
  void itRunsUnlimitedByDefault() {
    assertThat(printed(new Jvm().agent())).isEqualToIgnoringNewLines("exported");
  }

  @Test
  void inStrictModeItFailsNamingTheMethodAndTheMistake() {
    assertThat(printed(new Jvm().agent().option("-Dweir.strict=true")))
        .contains("WithoutServlets#export() may not run", "fortnight")
        .doesNotContain("exported");
  }

  private static String printed(Jvm jvm) {
    try (Child program = jvm.run(WithoutServlets.class)) {
      assertThat(program.exitCode()).isZero();
      return program.out();
    }
  }
}
