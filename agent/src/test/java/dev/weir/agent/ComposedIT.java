package dev.weir.agent;

import static dev.weir.agent.Attempts.ALL;
import static dev.weir.agent.Attempts.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.annotation.RateLimit;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;

/** Annotations that stand for a {@code @RateLimit}. */
class ComposedIT {
  /** Reflection cannot see it, but the agent can. */
  @RateLimit(value = "2/h", key = "global")
  @interface Costly {}

  @Costly
  @Endless
  @interface Report {}

  @Report
  @interface Endless {}

  @Loop
  @interface Loop {}

  static class Desk {
    @Costly
    void direct() {}

    @Endless
    void deep() {}

    @Loop
    void free() {}
  }

  @Test
  void aComposedAnnotationLimitsEachMethodApartAtAnyDepth() {
    assertThat(admitted(new Desk()::direct)).isEqualTo(2);
    assertThat(admitted(new Desk()::deep)).isEqualTo(2);
    assertThat(admitted(new Desk()::free)).isEqualTo(ALL);
  }

  @Report
  interface Archive {
    void search();
  }

  static class Cellar implements Archive {
    @Override
    public void search() {}
  }

  @Test
  void onAnInterfaceItReachesTheImplementations() {
    assertThat(admitted(new Cellar()::search)).isEqualTo(2);
  }

  @RateLimit(value = "2/h", key = "global")
  @Retention(RetentionPolicy.RUNTIME)
  @interface Noted {
    String value();
  }

  @Noted("why")
  static class Notebook {}

  @Test
  void theAttributesOfAComposedAnnotationAreNotLimited() {
    assertThat(admitted(Notebook.class.getAnnotation(Noted.class)::value)).isEqualTo(ALL);
  }
}
